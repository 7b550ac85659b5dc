package delivery

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// Cancellation asks for a document to be voided.
type Cancellation struct {
	Reason string `json:"reason" doc:"Why it is voided, in 3 to 100 characters. SUNAT sees it for a factura."`
}

// Cancel has a document voided at SUNAT, once it is accepted there. One that is already cancelling stays as it is.
func (s *Service) Cancel(claim *idempotency.Claim, id string, in input.Body[Cancellation]) (jsontext.Value, error) {
	var problems fault.Problems
	reason := receipt.CheckVoidReason(in.Value.Reason, &problems)
	return s.change(claim, id, func(b *book, m *move) error {
		if err := in.Err(problems); err != nil || m.next.Status() == receipt.Cancelling {
			return err
		}
		dependents, err := b.tx.LiveDependents(id)
		if err != nil {
			return err
		}
		if err := checkCancellable(&m.Document, dependents, b.now); err != nil {
			return err
		}
		m.cancel(reason)
		return nil
	})
}

func checkCancellable(d *store.Document, liveDependents []*store.Document, now time.Time) error {
	remedy := "Issue a credit note with reason_code 01 instead."
	if d.Type.IsNote() {
		remedy = "Issue an opposite note on its original instead."
	}
	switch voidBy := receipt.VoidBy(d.IssueDate); {
	case d.State.Status() == receipt.Cancelled:
		return fault.New(fault.DocumentNotCancellable, "%s is already cancelled, so there is nothing more to do.", d.Label())
	case d.State.Status() == receipt.Rejected:
		return fault.New(fault.DocumentNotCancellable,
			"%s was rejected, so it has no effect to cancel. If the sale stands, issue it again with replaces_document_id.", d.Label())
	case receipt.DateOf(now) > voidBy:
		return fault.New(fault.DocumentNotCancellable, "SUNAT took the cancellation of %s only until %s (2957). %s", d.Label(), voidBy, remedy)
	case len(liveDependents) > 0:
		refusal := fault.New(fault.DocumentNotCancellable, "%s, in document_id, refers to %s. Cancel that first and wait until it is cancelled, "+
			"or credit what is left with a credit note.", liveDependents[0].Label(), d.Label())
		refusal.DocumentID = liveDependents[0].ID
		return refusal
	default:
		return nil
	}
}
