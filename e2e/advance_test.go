package e2e

import (
	"net/http"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

func TestAnnullingAFinalInvoiceFreesItsAdvance(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve("--summary-interval", "1h").demo()
		advance := c.issue(factura())
		final := `{"type": "factura", ` + aCustomer + `, "prepayments": [{"document_id": "` + advance.ID + `"}],
			"lines": [{"description": "Obra", "quantity": 1, "unit_price": "1180"}]}`
		annul := func(id string) string {
			note := c.issue(`{"type": "credit_note", "reference": {"document_id": "` + id + `"}, "reason_code": "01", "reason": "Error"}`)
			return c.reaches(note.ID, receipt.Accepted).ID
		}
		first := c.issue(final)
		c.post("/v1/documents", final).is(http.StatusUnprocessableEntity)

		noteID := annul(first.ID)
		second := c.reaches(c.issue(final).ID, receipt.Accepted)
		if second.Totals.Prepaid != advance.Totals.Payable {
			t.Errorf("the second invoice deducts %s", second.Totals.Prepaid)
		}
		c.post("/v1/documents", final).is(http.StatusUnprocessableEntity)
		// Without its note the first invoice would stand again, and the advance be deducted twice.
		c.post("/v1/documents/"+noteID+"/cancel", voidReason).refused(http.StatusConflict, fault.DocumentNotCancellable)

		c.post("/v1/documents/"+annul(second.ID)+"/cancel", voidReason).is(http.StatusAccepted)
		c.post("/v1/documents", final).is(http.StatusUnprocessableEntity)
		in.isSound()
	})
}
