package delivery

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// lastCall is how near its deadline a cancellation stops waiting for company.
const lastCall = time.Hour

// setting is all that a decision may know beside its row and a reply.
type setting struct {
	Pace
	now time.Time
	// lookups are the questions that the company can ask, best first.
	lookups []sunat.Operation
}

// move is one step of a document's delivery. Its methods decide, and change
// only the move; book.save writes it.
type move struct {
	setting
	*store.Delivery
	// next is the state to come, while Delivery.State is still the stored one.
	next receipt.State
	// pausesSeries says that another system turned out to issue in its series.
	pausesSeries bool
}

func (s setting) move(d *store.Delivery) *move { return &move{setting: s, Delivery: d, next: d.State} }

// voiding reports whether what is left to deliver is the cancellation.
func (m *move) voiding() bool { return m.next.Verdict == receipt.Accepted }

// backOff counts a failure and returns the wait that it earns.
func (m *move) backOff() time.Duration {
	m.Failures++
	return m.Backoff.Wait(m.FileName(), m.Failures)
}

// queue lets go of the document until a wait is over. Without one it keeps its
// place, so that a reconciling is not put behind a backlog at each step.
func (m *move) queue(queue store.Queue, wait time.Duration) {
	if wait > 0 {
		m.NextAttemptAt = m.now.Add(wait)
	}
	m.Queue, m.HolderID, m.LeaseUntil = queue, "", time.Time{}
}

// resend queues the document, or its cancellation, for the way it goes to SUNAT.
func (m *move) resend(wait time.Duration) {
	switch {
	case !m.voiding() && !m.BySummary:
		m.queue(store.ToSend, wait)
	case m.voiding() && m.now.Add(m.SummaryInterval+lastCall).After(receipt.VoidBy(m.IssueDate).AddDays(1).Start()):
		m.summarize(wait)
	default:
		m.summarize(max(wait, m.SummaryInterval))
	}
}

// summarize queues the document for a summary, which leaves after a wait or with an earlier companion.
func (m *move) summarize(wait time.Duration) {
	queue := store.ToReport
	if m.voiding() {
		queue = store.ToVoid
	}
	m.queue(queue, 0)
	m.NextAttemptAt = m.now.Add(wait - m.SummaryInterval)
	if day := m.IssueDate.Start(); day.After(m.now) {
		m.NextAttemptAt = day // SUNAT refuses a summary that is older than its documents (2671)
	}
}

// finish takes the document out of every queue.
func (m *move) finish() {
	m.Turn, m.Progress, m.LineLimit, m.next.Attention = store.Turn{}, store.Progress{}, 0, nil
}

// accept also takes a CDR that comes after the verdict, since a boleta's cannot be fetched again.
func (m *move) accept(said ruling) {
	switch {
	case m.next.Verdict == receipt.Pending:
		m.next.Verdict, m.next.Sunat, m.CDRID = receipt.Accepted, said.answer, said.cdrID
		m.finish()
		if m.next.Cancellation != nil {
			m.resend(0)
		}
	case m.next.Verdict == receipt.Rejected:
		m.next.Attention = acceptedAfterAll(m.Name)
	case m.CDRID == "" && said.cdrID != "":
		m.next.Sunat, m.CDRID = said.answer, said.cdrID
	}
}

func (m *move) reject(said ruling) {
	m.next.Verdict, m.next.Sunat, m.CDRID = receipt.Rejected, said.answer, said.cdrID
	m.finish()
	if m.next.Cancellation != nil {
		m.endCancellation(receipt.Rejected, inferred(receipt.NothingToVoid))
	}
}

// yieldNumber rejects a document whose number another system holds.
func (m *move) yieldNumber(said ruling) {
	said.answer.HasCDR, said.cdrID = false, "" // any CDR is the other document's
	m.reject(said)
	m.next.Attention, m.pausesSeries = numberTaken(m.Name), true
}

// cancel asks for the document to be voided, once it is accepted.
func (m *move) cancel(reason string) {
	m.next.Cancellation, m.VoidCDRID = &receipt.Cancellation{Reason: reason, Verdict: receipt.Pending}, ""
	if m.voiding() {
		m.resend(0)
	}
}

// void also takes a CDR that comes after the verdict.
func (m *move) void(said ruling) {
	if m.next.Status() != receipt.Cancelled || m.VoidCDRID == "" && said.cdrID != "" {
		m.endCancellation(receipt.Accepted, said)
	}
}

func (m *move) endCancellation(verdict receipt.Status, said ruling) {
	ended := receipt.Cancellation{Verdict: verdict, Sunat: said.answer}
	if asked := m.next.Cancellation; asked != nil {
		ended.Reason = asked.Reason
	}
	m.next.Cancellation, m.VoidCDRID = &ended, said.cdrID
	m.finish()
}

// believe makes a refusal the verdict on the document, or on its cancellation.
func (m *move) believe(refusal *store.Refusal) {
	switch {
	case m.voiding():
		m.endCancellation(receipt.Rejected, rulingOf(refusal))
	case refusal.Outcome == sunat.Duplicate:
		m.yieldNumber(rulingOf(refusal))
	case refusal.Outcome == sunat.IssuerUnfit:
		m.reject(rulingOf(refusal))
		m.next.Attention = issuerUnfit(refusal.Answer)
	default:
		m.reject(rulingOf(refusal))
	}
}

// flag gives attention to a document that stays unsettled. It never hides unconfirmed, which a person can settle.
func (m *move) flag(attention *receipt.Attention) {
	if attention != nil && !m.unconfirmed() {
		m.next.Attention = attention
	}
}

func (m *move) unconfirmed() bool {
	return m.next.Attention != nil && m.next.Attention.Code == receipt.Unconfirmed && !m.next.Status().Settled()
}
