package simulator

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/ubl"
)

const (
	testRUC   = "20123456786"
	testScope = "test/default"
	buyer     = `"customer":{"id_type":"ruc","id_number":"20000000001","name":"CLIENTE S.A.C."}`
	oneLine   = `"lines":[{"description":"Artículo","quantity":"2","unit_price":"59.00"}]`
	factura   = `{"type":"factura",` + buyer + `,` + oneLine + `}`
	boleta    = `{"type":"boleta",` + oneLine + `}`
)

var (
	noon       = time.Date(2027, 1, 2, 12, 0, 0, 0, receipt.Lima)
	login      = sunat.Login{Username: testRUC + "MODDATOS", Password: "moddatos"}
	issuer     = receipttest.Setting().Issuer
	credential = sync.OnceValues(func() (*sign.Credential, error) { return sign.SelfSigned(testRUC, issuer.LegalName, noon) })
)

// world is a simulator with a clock to move and a client that reaches it.
type world struct {
	testing.TB
	*Simulator
	clock  time.Time
	scope  string
	client sunat.Client
	issued int64
}

func newWorld(t testing.TB) *world { return worldOn(t, storetest.Open(t, ""), testScope) }

func worldOn(t testing.TB, db *store.DB, scope string) *world {
	w := &world{TB: t, clock: noon, scope: scope}
	w.Simulator = New(db, func() time.Time { return w.clock })
	w.client = sunat.Client{HTTP: &http.Client{Transport: w.Transport(scope)}, URLs: URLs, Login: login}
	return w
}

// issue computes and numbers a request, which may point at an original.
func (w *world) issue(request string, original ...*receipt.Document) *receipt.Document {
	w.Helper()
	var sale receipt.Sale
	if err := json.Unmarshal([]byte(request), &sale); err != nil {
		w.Fatal(err)
	}
	return w.compute(&sale, original...)
}

func (w *world) compute(sale *receipt.Sale, original ...*receipt.Document) *receipt.Document {
	w.Helper()
	setting := receipttest.Setting()
	setting.Now, setting.Advances = w.clock, make([]*receipt.Related, len(sale.Prepayments))
	if len(original) > 0 {
		setting.Original = receipttest.Accepted(original[0])
	}
	document, err := receipt.Compute(sale, setting)
	if err != nil {
		w.Fatal(err)
	}
	w.issued++
	document.Number = w.issued
	return document
}

func (w *world) credit(original *receipt.Document) *receipt.Document {
	return w.compute(receipttest.WholeCredit(original), original)
}

// sign first replaces each old text of some pairs, once, with its new one.
func (w *world) sign(unsigned sign.Unsigned, oldAndNew ...string) []byte {
	w.Helper()
	for i := 0; i < len(oldAndNew); i += 2 {
		if !bytes.Contains(unsigned.XML, []byte(oldAndNew[i])) {
			w.Fatalf("no %s in %s", oldAndNew[i], unsigned.XML)
		}
		unsigned.XML = bytes.Replace(unsigned.XML, []byte(oldAndNew[i]), []byte(oldAndNew[i+1]), 1)
	}
	key, err := credential()
	if err != nil {
		w.Fatal(err)
	}
	signed, err := key.Sign(unsigned)
	if err != nil {
		w.Fatal(err)
	}
	return signed.XML
}

func (w *world) send(document *receipt.Document, oldAndNew ...string) sunat.Reply {
	w.Helper()
	return w.client.SendBill(w.Context(), document.FileName(), w.sign(ubl.Document(document), oldAndNew...))
}

// accepted issues a sale and has it accepted.
func (w *world) accepted(request string) *receipt.Document {
	w.Helper()
	document := w.issue(request)
	w.expect(w.send(document), "0")
	return document
}

func report(document *receipt.Document) receipt.SummaryLine {
	return receipt.SummaryLine{Document: document}
}

func void(document *receipt.Document) receipt.SummaryLine {
	return receipt.SummaryLine{Document: document, VoidReason: "Error de datos"}
}

func (w *world) summary(lines ...receipt.SummaryLine) *receipt.Summary {
	w.issued++
	summary := &receipt.Summary{Kind: receipt.VoidedSummary, Date: receipt.DateOf(w.clock), Number: int(w.issued), Issuer: issuer, Lines: lines}
	if lines[0].Document.InBoletaFamily() {
		summary.Kind = receipt.DailySummary
	}
	return summary
}

func (w *world) sendSummary(summary *receipt.Summary, oldAndNew ...string) sunat.Reply {
	return w.client.SendSummary(w.Context(), summary.FileName(), w.sign(ubl.Summary(summary), oldAndNew...))
}

// outcome polls a ticket, which must say 98 first.
func (w *world) outcome(sent sunat.Reply) sunat.Reply {
	w.Helper()
	w.expect(w.client.GetStatus(w.Context(), sent.Ticket), "0098")
	return w.client.GetStatus(w.Context(), sent.Ticket)
}

func (w *world) settle(lines ...receipt.SummaryLine) sunat.Reply {
	w.Helper()
	return w.outcome(w.sendSummary(w.summary(lines...)))
}

// expect takes the reply's code, followed by those of its observations.
func (w *world) expect(reply sunat.Reply, want string) {
	w.Helper()
	if got := codes(reply); got != want {
		w.Errorf("got %q, want %q: %s %q", got, want, cmp.Or(reply.Failure, reply.Message), reply.Observations)
	}
}

func codes(reply sunat.Reply) string {
	codes := []string{reply.Code}
	for _, observation := range reply.Observations {
		codes = append(codes, observation[:4])
	}
	return strings.Join(codes, " ")
}

func (w *world) expectState(document *receipt.Document, want receipt.Status) {
	w.Helper()
	if got, err := w.State(w.Context(), w.scope, document.FileName()); got != want || err != nil {
		w.Errorf("%s is %q, want %q: %v", document.Label(), got, want, err)
	}
}

func (w *world) misbehave(faults Faults) {
	w.Helper()
	storetest.Write(w, w.db, func(tx *store.Tx) error { return SetFaults(tx, w.scope, faults) })
}

func (w *world) passDays(days int) { w.clock = w.clock.AddDate(0, 0, days) }
