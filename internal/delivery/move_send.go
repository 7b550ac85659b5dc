package delivery

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// after takes the reply to a call about this document alone.
func (m *move) after(r result) {
	switch {
	case m.HolderID != r.id:
		m.afterLate(r)
	case r.isLookup():
		m.afterAsking(r)
	default:
		m.afterSending(r)
	}
}

// afterSending takes the reply to sendBill.
func (m *move) afterSending(r result) {
	m.Sent = m.Sent || r.outcome != sunat.NotSent
	r.noteDoubt(&m.Turn)
	switch r.outcome {
	case sunat.Accepted:
		m.accept(r.ruling())
	case sunat.Rejected, sunat.IssuerUnfit, sunat.Duplicate:
		m.refused(r.refusal(r.outcome))
	case sunat.LateBoleta:
		m.BySummary, m.Refusal = true, nil
		m.resend(0)
	case sunat.NotSent:
		m.resend(m.backOff())
	default:
		m.flag(troubleWith(r))
		m.Refusal = nil // it says nothing of this attempt
		m.reconcile(m.backOff())
	}
}

// refused believes a refusal at once only if no earlier attempt may have been registered.
func (m *move) refused(refusal *store.Refusal) {
	if !m.InDoubt() {
		m.believe(refusal)
		return
	}
	// "Already rejected" says less than the rejection that it repeats.
	if m.Refusal == nil || !saysSpent(refusal) {
		m.Refusal = refusal
	}
	m.reconcile(0)
}

// saysSpent reports whether a duplicate's code says that the number is rejected or voided, and so not accepted.
func saysSpent(refusal *store.Refusal) bool { return hasCode(refusal, "1032") }

func hasCode(refusal *store.Refusal, code string) bool {
	return refusal != nil && refusal.Answer.Code != nil && *refusal.Answer.Code == code
}

// afterLate takes a reply that came when the document was no longer this worker's.
// Only a CDR counts, and a rejection waits to be reconciled like any other.
func (m *move) afterLate(r result) {
	switch {
	case r.reply.CDR == nil:
	case r.outcome == sunat.Accepted:
		m.accept(r.ruling())
	case r.outcome == sunat.Rejected && m.next.Verdict == receipt.Pending:
		m.Refusal = r.refusal(r.outcome)
	}
}
