package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// Sales are signed ahead on guesses, which refusals, notes and changes to their companies all spoil.
func TestMixedSalesWhileCompaniesChange(t *testing.T) {
	const tills, rounds = 24, 18
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve().demo()
		companies := []string{c.issue(boleta()).CompanyID, c.createCompany(otherRUC).ID}
		uploads := []string{ownUpload(demoRUC, aYear), ownUpload(demoRUC, aYear/2), ownUpload(demoRUC, aYear/3)}
		var originals []view.Document
		for _, id := range companies {
			originals = append(originals, c.issue(factura(property("company_id", id))))
		}

		var sent atomic.Int64
		replies := make([]reply, tills*rounds)
		atOnce(tills, func(int) reply {
			for range rounds {
				i := int(sent.Add(1)) - 1
				switch id := companies[i/2%2]; i % 23 {
				case 0:
					replies[i] = c.uploadCredentials(property("company_id", id), uploads[i%3])
				case 11:
					replies[i] = c.send(http.MethodPatch, "/v1/companies/"+id, object(nil, property("trade_name", fmt.Sprint("TIENDA ", i))))
				default:
					replies[i] = c.post(documentsPath, mixedSale(i, originals[i/2%2]))
				}
			}
			return reply{}
		})

		issued := len(originals) + 1
		for i, r := range replies {
			switch {
			case i%23 == 0:
				r.is(http.StatusCreated)
			case i%23 == 11:
				r.is(http.StatusOK)
			case i%7 == 1:
				r.invalidAt("/expected_total")
			case i%7 == 2 && r.status == http.StatusConflict:
				r.refused(http.StatusConflict, "external_id_conflict")
			default:
				issued++
				c.holdsSale(decode[view.Document](r.is(http.StatusCreated)), i, companies[i/2%2])
			}
		}
		documents := c.documents("")
		if checkNumbering(t, documents); len(documents) != issued {
			t.Errorf("%d sales were answered and %d stored", issued, len(documents))
		}
		c.announcedOnce(documents)
		in.isSound()
	})
}

func mixedSale(i int, original view.Document) string {
	more := []string{property("company_id", original.CompanyID), property("note", fmt.Sprint("Venta ", i, "."))}
	switch i % 7 {
	case 1:
		return factura(append(more, `"expected_total": 1`)...)
	case 2:
		return factura(append(more, property("external_id", fmt.Sprint("repeated-", i/56)))...)
	case 3:
		return creditOf(original, "09", append(more, `"lines": [{"description": "Rebaja", "quantity": 1, "unit_price": 1}]`)...)
	case 4:
		return boleta(more...)
	default:
		return factura(more...)
	}
}

// holdsSale checks that an answer, and the XML that SUNAT accepted, are those of one mixed sale.
func (c caller) holdsSale(d view.Document, i int, companyID string) {
	c.t.Helper()
	c.reaches(d.ID, receipt.Accepted)
	note, xml := fmt.Sprint("Venta ", i, "."), c.get(d.Links.XML).is(http.StatusOK).body
	if d.Note != note || d.CompanyID != companyID {
		c.t.Errorf("sale %d got %s of %s, with the note %q", i, d.Label(), d.CompanyID, d.Note)
	}
	for _, want := range []string{note, d.Label(), d.Hash, d.IssueTime, d.Issuer.RUC} {
		if !strings.Contains(xml, ">"+want+"<") {
			c.t.Errorf("the XML of sale %d lacks %s", i, want)
		}
	}
}

// announcedOnce checks that the feed has one acceptance of each document, and nothing else.
func (c caller) announcedOnce(documents []view.Document) {
	c.t.Helper()
	for _, d := range documents {
		c.reaches(d.ID, receipt.Accepted)
	}
	announced := map[string]bool{}
	for cursor, more := "", true; more; {
		page := c.feed("limit=100" + cursor)
		for _, e := range page.Data {
			if e.Type != receipt.DocumentAccepted || e.Data.Status != receipt.Accepted || announced[e.Data.ID] {
				c.t.Errorf("%s has %s as %s; it had an event before: %t", e.Data.Label(), e.Type, e.Data.Status, announced[e.Data.ID])
			}
			announced[e.Data.ID] = true
		}
		cursor, more = "&cursor="+page.NextCursor, page.HasMore
	}
	if len(announced) != len(documents) {
		c.t.Errorf("%d of %d documents were announced", len(announced), len(documents))
	}
}
