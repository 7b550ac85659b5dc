package simulator

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/ubl"
)

func TestANumberIsSpentOnceInEachScope(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		w := worldOn(t, db, testScope)
		good, bad := w.issue(factura), w.issue(factura)
		w.expect(w.client.GetStatusCDR(t.Context(), testRUC, good.Name), "0127")
		w.expect(w.client.ConsultStatus(t.Context(), testRUC, good.Name), "0011")
		accepted, rejected := w.send(good), w.send(bad, `schemeID="6">20000000001`, `schemeID="1">12345678`)
		w.expect(accepted, "0")
		w.expect(rejected, "2800")

		w.passDays(30)
		w.expect(w.send(good), "1033")
		w.expect(w.send(bad), "1032")
		w.expect(w.client.ConsultStatus(t.Context(), testRUC, good.Name), "0001")
		w.expect(w.client.ConsultStatus(t.Context(), testRUC, bad.Name), "0002")
		padded := w.sign(ubl.Document(good), "<cbc:ID>F001-1<", "<cbc:ID>F001-00000001<")
		w.expect(w.client.SendBill(t.Context(), testRUC+"-01-F001-00000001", padded), "1033")

		fetched := w.client.GetStatusCDR(t.Context(), testRUC, good.Name)
		ours := sunat.Expected{FileName: good.FileName(), Buyer: "20000000001", FirstAttempt: noon}
		if !bytes.Equal(fetched.CDRZip, accepted.CDRZip) || sunat.Meaning(fetched, ours) != sunat.Accepted {
			t.Errorf("fetched %+v after %+v", fetched.CDR, accepted.CDR)
		}
		if fetched := w.client.GetStatusCDR(t.Context(), testRUC, bad.Name); !bytes.Equal(fetched.CDRZip, rejected.CDRZip) {
			t.Errorf("fetched %+v after %+v", fetched.CDR, rejected.CDR)
		}
		w.expect(worldOn(t, db, "test/other").send(good), "0")
	})
}

func TestTheRegisterSurvivesARestart(t *testing.T) {
	folder := t.TempDir()
	for _, want := range []string{"0", "1033"} {
		db, err := store.Open(t.Context(), folder, "")
		if err != nil {
			t.Fatal(err)
		}
		w := worldOn(t, db, testScope)
		w.expect(w.send(w.issue(factura)), want)
		db.Close()
	}
}

func TestRacingSendingsRegisterOnce(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		w := worldOn(t, db, testScope)
		document := w.issue(boleta)
		got := make([]string, 12)
		var racers sync.WaitGroup
		for i := range got {
			summary := w.summary(report(document))
			racers.Go(func() {
				if i%2 == 0 {
					got[i] = w.outcome(w.sendSummary(summary)).Code
				} else {
					got[i] = w.send(document).Code
				}
			})
		}
		racers.Wait()
		if slices.Sort(got); got[0] != "0" || slices.ContainsFunc(got[1:], func(code string) bool { return code != "1033" && code != "2282" }) {
			t.Errorf("codes %v", got)
		}
	})
}

func TestDeadlines(t *testing.T) {
	w := newWorld(t)
	for _, test := range []struct {
		request string
		days    int
		code    string
		state   receipt.Status
	}{
		{factura, 3, "0", receipt.Accepted}, {factura, 4, "2108", receipt.Rejected},
		{boleta, 5, "0", receipt.Accepted}, {boleta, 6, "1079", ""},
		{factura, -2, "0", receipt.Accepted}, {factura, -3, "2329", receipt.Rejected},
	} {
		w.clock = noon
		document := w.issue(test.request)
		w.passDays(test.days)
		w.expect(w.send(document), test.code)
		w.expectState(document, test.state)
	}
}

func TestNotesNeedTheirOriginal(t *testing.T) {
	w := newWorld(t)
	original := w.issue(factura)
	debit := `{"type":"debit_note","reference":{"document_id":"doc"},"reason_code":"02","reason":"Aumento",` + oneLine + `}`
	w.expect(w.send(w.credit(original)), "2119")
	w.expect(w.send(w.issue(debit, original)), "2209")
	w.expect(w.send(original), "0")
	w.expect(w.send(w.credit(original)), "0")
	w.expect(w.send(w.issue(debit, original)), "0")
	w.expect(w.send(w.credit(original), "<cbc:IssueDate>2027-01-02", "<cbc:IssueDate>2027-01-01"), "2885")
	w.expect(w.send(w.credit(original), ">PEN<", ">USD<"), "3209")

	larger := w.issue(strings.Replace(factura, "59.00", "60.00", 1))
	larger.Name = original.Name
	w.expect(w.send(w.credit(larger)), "3286")
	w.expect(w.settle(void(original)), "0")
	w.expect(w.send(w.credit(original)), "2120")
	w.expect(w.send(w.issue(`{"type":"factura",`+buyer+`,`+oneLine+`,"prepayments":[{"type":"factura","series":"F001","number":1,"amount":"10"}]}`)), "3218")
}

func TestDailySummaries(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		w := worldOn(t, db, testScope)
		first, second := w.issue(boleta), w.issue(boleta)
		w.expect(w.settle(void(first)), "2663")
		w.expect(w.settle(report(w.credit(first))), "2989")

		summary := w.summary(report(first), report(w.credit(first)))
		sent := w.sendSummary(summary)
		w.expect(w.sendSummary(summary), "0402")
		if done := w.outcome(sent); sunat.Meaning(done, sunat.Expected{FileName: summary.FileName()}) != sunat.Accepted {
			t.Errorf("%+v", done)
		}
		w.expect(w.sendSummary(summary), "2223")
		w.expect(w.send(first), "1033")

		summary = w.summary(report(second), report(first))
		refused := w.outcome(w.sendSummary(summary))
		if line, named := refused.Blames([]receipt.Name{second.Name, first.Name}); refused.Code != "2282" || refused.Status != "0099" || line != 1 || !named {
			t.Errorf("%+v", refused)
		}
		w.expectState(second, "")
		summary.Lines = summary.Lines[:1]
		w.expect(w.outcome(w.sendSummary(summary)), "0")

		w.expect(w.settle(void(first), void(first)), "3094")
		w.expect(w.settle(void(first)), "0")
		w.expectState(first, receipt.Cancelled)
		w.expect(w.settle(void(first)), "2987")
		late := w.issue(boleta)
		w.passDays(8)
		w.expect(w.settle(void(second)), "2957")
		w.expect(w.settle(report(late)), "0 4443")
		w.expect(w.client.GetStatus(t.Context(), "1"), "0127")
	})
}

func TestBajas(t *testing.T) {
	w := newWorld(t)
	first, second, rejected := w.accepted(factura), w.accepted(factura), w.issue(factura)
	w.expect(w.settle(void(rejected)), "2105")
	w.expect(w.send(rejected, ">118.00</cbc:PayableAmount", ">1.00</cbc:PayableAmount"), "3280")
	w.expect(w.settle(void(rejected)), "2398")
	w.expect(w.outcome(w.sendSummary(w.summary(void(first)), "ReferenceDate>2027-01-02", "ReferenceDate>2027-01-01")), "2375")

	w.passDays(7)
	baja := w.summary(void(first))
	w.expect(w.outcome(w.sendSummary(baja)), "0")
	w.expect(w.sendSummary(baja), "2324")
	w.expect(w.settle(void(first)), "2323")
	w.expect(w.send(first), "1032")
	w.expect(w.client.ConsultStatus(t.Context(), testRUC, first.Name), "0003")
	w.passDays(1)
	w.expect(w.settle(void(second)), "2957")
	w.expectState(second, receipt.Accepted)
}

func TestOnlyTheValidityAPIKnowsBoletas(t *testing.T) {
	w := newWorld(t)
	document := w.accepted(boleta)
	w.expect(w.client.GetStatusCDR(t.Context(), testRUC, document.Name), "0010")
	w.expect(w.client.ConsultStatus(t.Context(), testRUC, w.credit(document).Name), "0006")
	ask := func(d receipt.Document, want sunat.Outcome) {
		t.Helper()
		if reply := w.client.Validate(t.Context(), testRUC, d.Name, d.IssueDate, d.Totals.Payable); sunat.Meaning(reply, sunat.Expected{}) != want {
			t.Errorf("%+v, want %s", reply, want)
		}
	}
	dearer, later := *document, *document
	dearer.Totals.Payable++
	later.IssueDate = "2027-01-03"
	ask(*document, sunat.Accepted)
	ask(dearer, sunat.Absent)
	ask(later, sunat.Absent)
	w.expect(w.settle(void(document)), "0")
	ask(*document, sunat.Voided)
}
