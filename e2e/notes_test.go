package e2e

import (
	"slices"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// noteOn returns a note whose reference has the given properties.
func noteOn(noteType, reference, reasonCode string, more ...string) string {
	return object(more, property("type", noteType), `"reference": {`+reference+`}`, property("reason_code", reasonCode), `"reason": "Motivo de prueba"`)
}

func creditOf(original view.Document, reasonCode string, more ...string) string {
	return noteOn("credit_note", property("document_id", original.ID), reasonCode, more...)
}

func TestNotes(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		owner := in.serve().demo()
		rejected := owner.issueRejected(factura())
		c := owner.newKey(property("company_id", rejected.CompanyID))
		foreign := owner.issue(factura(property("company_id", owner.createCompany(otherRUC).ID)))

		t.Run("a rejected note frees its credit", func(t *testing.T) {
			c, owner := c.during(t), owner.during(t)
			owner.reaches(foreign.ID, receipt.Accepted)
			original := c.reaches(c.issue(factura()).ID, receipt.Accepted)
			owner.issueRejected(creditOf(original, "01", property("company_id", original.CompanyID)))
			c.reaches(c.issue(creditOf(original, "01")).ID, receipt.Accepted)
			c.post(documentsPath, creditOf(original, "01")).refused(409, "credit_exceeds_original")
			c.post(documentsPath+"/preview", creditOf(original, "01")).refused(409, "credit_exceeds_original")
		})
		t.Run("a link needs a document that stands", func(t *testing.T) {
			c := c.during(t)
			cancelling := c.issue(factura())
			c.post(cancelling.Links.Self+"/cancel", `{"reason": "Error en el pedido"}`).is(202)
			for _, target := range []view.Document{rejected, cancelling, foreign} {
				c.post(documentsPath, creditOf(target, "01")).invalidAt("/reference/document_id")
				c.post(documentsPath, factura(`"prepayments": [{`+property("document_id", target.ID)+`}]`)).invalidAt("/prepayments/0/document_id")
			}
			c.post(documentsPath, noteOn("credit_note", `"type": "factura", "series": "f001", "number": 1`, "01")).invalidAt("/reference")
		})
		t.Run("every reason", func(t *testing.T) { testEveryReason(t, c.during(t)) })
		t.Run("what comes from the original", func(t *testing.T) { testNoteFollowsOriginal(t, c.during(t), rejected.CompanyID) })
	})
}

func testEveryReason(t *testing.T, c caller) {
	inAMonth := string(limaToday().AddDays(30))
	terms := `"installments": [{"due_date": "` + inAMonth + `", "amount": 118}]`
	lineOf := func(affectation string) string {
		return `"lines": [{"description": "Ajuste", "quantity": 1, "unit_price": 10, "affectation": "` + affectation + `"}]`
	}
	var notes []view.Document
	for _, noteType := range []receipt.Type{receipt.CreditNote, receipt.DebitNote} {
		for _, reason := range noteType.Reasons() {
			sale, rest := factura(terms), lineOf("10")
			switch credit := noteType == receipt.CreditNote; {
			case reason.Code == "11":
				sale, rest = object(nil, `"type": "factura"`, `"customer": {"name": "EXAMPLE LLC"}`, lineOf("40")), lineOf("40")
			case reason.Code == "12":
				sale, rest = object(nil, `"type": "factura"`, aCustomer, lineOf("17")), lineOf("17")
			case reason.Code == "13" && credit:
				rest = terms
			case reason.Code == "13":
				rest = lineOf("30")
			case credit && slices.Contains([]string{"01", "02", "06"}, reason.Code):
				rest = `"lines": null`
			}
			reference := property("document_id", c.issue(sale).ID)
			if noteType == receipt.CreditNote && rest == lineOf("10") {
				c.post(documentsPath, noteOn(string(noteType), reference, reason.Code)).invalidAt("/lines")
			}
			notes = append(notes, c.issue(noteOn(string(noteType), reference, reason.Code, rest)))
		}
	}
	c.allStand(notes)
}

func testNoteFollowsOriginal(t *testing.T, c caller, companyID string) {
	const branch = `"establishment": {"code": "0002", "address": {"street": "Calle Sucursal 5", "ubigeo": "040101", "district": "Arequipa", "province": "Arequipa", "department": "Arequipa"}}`
	for _, series := range []string{`"type": "boleta", "series": "B002"`, `"type": "credit_note", "series": "BC02"`} {
		c.post("/v1/companies/"+companyID+"/series", object(nil, series, `"next_number": 41`, branch)).is(201)
	}
	original := c.issue(boleta(`"series": "B002"`, `"currency": "USD"`, `"discount": {"percent": 7}`,
		`"customer": {"id_type": "dni", "id_number": "00000001", "name": "CLIENTE DE PRUEBA"}`))
	c.send("PATCH", "/v1/companies/"+companyID, `{"tax_regime": "restaurant"}`).is(200)
	note := c.issue(creditOf(original, "01"))
	if note.Label() != "BC02-41" || note.Establishment.Code != "0002" || note.Currency != "USD" || *note.Customer != *original.Customer ||
		note.TaxRate != original.TaxRate || note.Totals != original.Totals {
		t.Errorf("the note is\n%+v\nand its original\n%+v", note.Document, original.Document)
	}
	c.allStand([]view.Document{original, note})
}
