package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/unavez/unavez/bench/rig"
)

// batchSize is how many documents a work handles when it is timed from first to last.
const batchSize = 2000

// whole times a job that handles a number of documents.
func whole(count int, job func() error) timedPart {
	return func() (rig.Timing, error) {
		started := time.Now()
		err := job()
		return rig.Timing{Count: count, Elapsed: time.Since(started)}, err
	}
}

func await(done func() (bool, error)) error {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if finished, err := done(); finished || err != nil {
			return err
		}
	}
	return errors.New("the work did not finish in two minutes")
}

// settle waits until no document has a status, and fails if SUNAT refused any.
func (s *server) settle(status string) error {
	err := await(func() (bool, error) {
		left, err := s.List("/v1/documents?limit=1&status=" + status)
		return len(left) == 0, err
	})
	if err != nil {
		return err
	}
	rejected, err := s.List("/v1/documents?limit=1&status=rejected")
	if len(rejected) > 0 {
		return errors.New("the simulator rejected " + rejected[0].ID)
	}
	return err
}

// issueAccepted issues documents and waits for the last verdict.
func (s *server) issueAccepted(bodies rig.Sales) error {
	if _, err := s.Load(rig.Clients, rig.Times(batchSize), posting("/v1/documents", bodies)); err != nil {
		return err
	}
	return s.settle("pending")
}

func accepting(documentType string) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		bodies := rig.NewSales(documentType, 5)
		return whole(batchSize, func() error { return s.issueAccepted(bodies) }), nil
	}
}

func (s *server) companyID() (string, error) {
	companies, err := s.List("/v1/companies")
	if err != nil {
		return "", err
	}
	return companies[0].ID, nil
}

func summarizing(s *server) (timedPart, error) {
	id, err := s.companyID()
	if err != nil {
		return nil, err
	}
	if _, err := s.Conns[0].Do(http.MethodPatch, "/v1/companies/"+id, rig.FreshName(), `{"boleta_delivery":"summary"}`); err != nil {
		return nil, err
	}
	return accepting("boleta")(s)
}

func cancelling(s *server) (timedPart, error) {
	documents, err := s.Seed(batchSize, rig.NewSales("factura", 5))
	if err != nil {
		return nil, err
	}
	return whole(batchSize, func() error {
		_, err := s.Load(rig.Clients, rig.Times(batchSize), func(c *rig.Conn, n int) ([]byte, error) {
			return c.Post("/v1/documents/"+documents[n].ID+"/cancel", `{"reason":"Emitida por error"}`)
		})
		if err != nil {
			return err
		}
		return s.settle("cancelling")
	}), s.settle("pending")
}

// drainingSlowly builds a backlog on a node that sends nothing, and times one that does.
func drainingSlowly(s *server) (timedPart, error) {
	const backlog = 1000
	if _, err := s.Seed(backlog, rig.NewSales("factura", 5)); err != nil {
		return nil, err
	}
	if _, err := s.Conns[0].Post("/v1/test/faults", `{"fault":"slow","delay_ms":500}`); err != nil {
		return nil, err
	}
	return whole(backlog, func() error {
		if err := s.Serve(); err != nil {
			return err
		}
		return s.settle("pending")
	}), s.Halt()
}

func notifying(s *server) (timedPart, error) {
	var heard atomic.Int64
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { heard.Add(1) }))
	_, err := s.Conns[0].Post("/v1/webhooks", `{"url":"`+endpoint.URL+`"}`)
	bodies := rig.NewSales("factura", 5)
	return whole(batchSize, func() error {
		defer endpoint.Close()
		if err := s.issueAccepted(bodies); err != nil {
			return err
		}
		return await(func() (bool, error) { return heard.Load() >= batchSize, nil })
	}), err
}
