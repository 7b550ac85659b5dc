package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// simulatorScope is no tenant's name, so the register stays apart even in a server's folder.
const simulatorScope = "standalone"

type simulatorCommand struct {
	Listen string     `default:"127.0.0.1:8081" help:"Address to listen on. Anyone who reaches it can set faults."`
	Data   string     `default:"./unavez-simulator" help:"Folder for the register of what was accepted."`
	Faults faultFlags `embed:"" group:"Faults"`
}

// faultFlags is simulator.Faults with the command line's words.
type faultFlags struct {
	Fault      simulator.Kind    `help:"How to misbehave: down, slow, lose_reply, html, empty, code, reject, observe, stuck_ticket, lost_ticket or mix."`
	Code       string            `help:"SUNAT's four digits, for code (default 0109), reject (2800) and observe (4252)."`
	Stored     bool              `help:"For html, empty and code: process the call first."`
	DelayMS    int               `name:"delay-ms" help:"How late a slow reply is (default 5000)."`
	Count      int               `help:"Stop after spoiling this many calls."`
	Rate       decimal.Decimal   `help:"The share of calls to spoil, up to 1."`
	Seed       int64             `help:"The same seed spoils the same calls."`
	Operations []sunat.Operation `help:"Only these of sendBill, sendSummary, getStatus, consultStatus, getStatusCdr and validity."`
	RUC        string            `name:"ruc" help:"Only this issuer's calls."`
	Document   string            `help:"Only calls about this document, such as B001-7."`
}

// check names a wrong value by its flag.
func (f faultFlags) check() (simulator.Faults, error) {
	faults := simulator.Faults(f)
	var problems fault.Problems
	faults.Check(&problems)
	var wrong []error
	for _, problem := range problems {
		field := strings.Split(problem.Pointer, "/")[1]
		wrong = append(wrong, fmt.Errorf("--%s: %s", strings.ReplaceAll(field, "_", "-"), problem.Detail))
	}
	return faults, errors.Join(wrong...)
}

func (c *simulatorCommand) Run(ctx context.Context) error {
	faults, err := c.Faults.check()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	db, err := store.Open(ctx, c.Data, "")
	if err != nil {
		return err
	}
	defer db.Close()
	// Without fault flags this clears what an earlier run was told.
	if err := db.Write(func(tx *store.Tx) error { return simulator.SetFaults(tx, simulatorScope, faults) }); err != nil {
		return err
	}
	server := &http.Server{
		Handler:           simulator.New(db, time.Now).Handler(simulatorScope),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute,
	}
	printSimulatorURLs("http://" + listener.Addr().String())
	// A reply cut short is one more fault that a client must survive, so nothing is drained.
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func printSimulatorURLs(address string) {
	urls := simulator.URLsAt(address)
	fmt.Printf(`The simulated SUNAT is listening. Log in as {RUC}MODDATOS with the password moddatos.

  billService         %s
  billConsultService  %s
  OAuth token         %s
  Validity API        %s
  Faults              %s

Add ?wsdl to either SOAP address for its WSDL.
`, urls.Bill, urls.Consult, urls.Token, urls.Validity, address+simulator.FaultsPath)
}
