package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// toCorrect has SUNAT reject a sale, and opens the form for its replacement.
func (c clerk) toCorrect(api caller, sale string) (view.Document, webPage) {
	c.t.Helper()
	api.setFaults(`{"fault": "reject", "count": 1}`)
	rejected := api.reaches(api.issue(sale).ID, receipt.Rejected)
	return rejected, c.open("/panel/comprobantes/" + rejected.ID).follow("Corregir y emitir otro")
}

func TestDashboardCorrectionLosesNothing(t *testing.T) {
	s := newInstall(t).serve()
	c, api := s.clerk(s.demo().key), s.demo()
	advance := api.reaches(api.issue(factura()).ID, receipt.Accepted)
	due := property("due_date", string(advance.IssueDate.AddDays(30)))
	large := func(more ...string) string { return strings.Replace(factura(more...), "118.00", "1180.00", 1) }
	for name, sale := range map[string]string{
		"charges":    boleta(`"service_charge": {"percent": 10}`, `"rounding": "-0.05"`),
		"advance":    large(`"prepayments": [{"document_id": "`+advance.ID+`", "amount": 59}]`, `"dispatch_guides": [{"series": "T001", "number": 7}]`),
		"credit":     large(due, `"withholding": true`, `"installments": [{`+due+`, "amount": 1000}, {`+due+`, "amount": "144.60"}]`),
		"detraction": large(`"detraction": {"code": "037", "percent": 12, "account": "00-000-000000"}`),
		"perception": large(`"perception": {"code": "51"}`),
		"service use": `{"type": "factura", "currency": "USD", "country_of_use": "US", "customer": {"id_type": "foreign", "id_number": "X1", "name": "ACME"},
			"lines": [{"description": "Consultoría", "quantity": 1, "unit_price": 100, "affectation": "40", "unit": "ZZ"}]}`,
	} {
		rejected, page := c.toCorrect(api, sale)
		replacement := api.reaches(page.form("Emitir").send().shows("Comprobante emitido").documentID(), receipt.Accepted)
		replacement.Number, replacement.IssueTime = rejected.Number, rejected.IssueTime
		sameNumber := cmp.Comparer(func(a, b decimal.Decimal) bool { return a.String() == b.String() })
		if lost := cmp.Diff(rejected.Document, replacement.Document, sameNumber); lost != "" {
			t.Errorf("%s: %s", name, lost)
		}
	}

	// Without its ISC, this one would come to the same total under the wrong taxes.
	_, page := c.toCorrect(api, strings.Replace(factura(), `"quantity"`, `"isc": {"system": "01", "rate": 10}, "quantity"`, 1))
	page.shows("desde tu sistema").form("Emitir").send().is(http.StatusUnprocessableEntity)
}

func TestDashboardCorrectsANoteWithOneOfItsKind(t *testing.T) {
	s := newInstall(t).serve()
	c, api := s.clerk(s.demo().key), s.demo()
	original := api.reaches(api.issue(factura()).ID, receipt.Accepted)
	const anAmount = `"lines": [{"description": "Ajuste", "quantity": 1, "unit_price": 10}]`
	for form, note := range map[string]string{
		"total":   `"type": "credit_note", "reason_code": "06"`,
		"parcial": `"type": "credit_note", "reason_code": "07", "lines": [{"line": 1, "quantity": "0.5"}]`,
		"importe": `"type": "credit_note", "reason_code": "09", ` + anAmount,
		"debito":  `"type": "debit_note", "reason_code": "01", ` + anAmount,
	} {
		_, page := c.toCorrect(api, object(nil, note, `"reason": "Ajuste"`, `"reference": {"document_id": "`+original.ID+`"}`))
		page.isAt("/panel/comprobantes/" + original.ID + "/notas/" + form)
	}
}
