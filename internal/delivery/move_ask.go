package delivery

import (
	"slices"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// patience is how many look-ups of one round may fail before a silent service is
// passed over. Sending the same bytes again is safe, and a deadline is running.
const patience = 3

// finding is what a round of look-ups found, short of a verdict.
type finding int

const (
	unknown finding = iota
	// noCDR: there is no CDR for the number, and no other service could say more.
	noCDR
	// unmatched: the validity API lacks what we sent, though the number may bear another total.
	unmatched
	// missing: SUNAT's own register lacks what we sent.
	missing
)

// questions lists the look-ups that can tell about this document, best first.
func (m *move) questions() []sunat.Operation {
	return slices.DeleteFunc(slices.Clone(m.lookups), func(question sunat.Operation) bool {
		return m.InBoletaFamily() && question != sunat.Validate || m.voiding() && question == sunat.GetStatusCDR
	})
}

// reconcile begins a round of look-ups, if there is doubt to resolve and anything to ask.
func (m *move) reconcile(wait time.Duration) {
	if m.InDoubt() && len(m.questions()) > 0 {
		m.ask(wait)
	} else {
		m.conclude(unknown, wait)
	}
}

func (m *move) ask(wait time.Duration) {
	m.Question, m.Unanswered, m.NumberHeld, m.NoCDR = "", 0, false, false
	if questions := m.questions(); len(questions) > 0 {
		m.Question = questions[0]
	}
	m.queue(store.ToAsk, wait)
}

// afterAsking takes the reply to a look-up.
func (m *move) afterAsking(r result) {
	if r.unanswered() {
		if m.Unanswered++; m.Unanswered < patience {
			m.queue(store.ToAsk, m.backOff())
			return
		}
	}
	if m.voiding() {
		m.afterAskingOfVoid(r)
	} else {
		m.afterAskingOfDocument(r)
	}
}

func (m *move) afterAskingOfDocument(r result) {
	byValidity := r.operation == sunat.Validate
	switch {
	case r.outcome == sunat.Accepted && !byValidity:
		m.accept(r.ruling())
	case r.outcome == sunat.Accepted:
		m.accept(confirmed(receipt.AcceptedByValidity))
	case r.outcome == sunat.Voided && byValidity:
		m.accept(confirmed(receipt.AcceptedByValidity))
		m.void(confirmed(receipt.VoidedByLookup))
	case r.outcome == sunat.Rejected, r.outcome == sunat.IssuerUnfit:
		m.believe(r.refusal(r.outcome))
	case r.outcome == sunat.NumberTaken && m.Refusal != nil:
		m.yieldNumber(rulingOf(m.Refusal))
	case r.outcome == sunat.NumberTaken:
		m.yieldNumber(inferred(receipt.AnothersCDR))
	case r.outcome == sunat.HeldRejected && m.Refusal != nil:
		m.reject(rulingOf(m.Refusal))
	case r.outcome == sunat.HeldRejected:
		m.reject(inferred(receipt.RejectedByLookup))
	case r.outcome == sunat.Absent && !byValidity:
		m.conclude(missing, 0)
	case r.outcome == sunat.Absent && !m.NumberHeld:
		m.conclude(unmatched, 0)
	default:
		m.NumberHeld = m.NumberHeld || r.reply.CDR != nil || r.outcome == sunat.HeldAccepted || r.outcome == sunat.Voided
		m.NoCDR = m.NoCDR || m.showsNoCDR(r)
		m.askNext(r.operation)
	}
}

// showsNoCDR reads 0127, "does not exist", and 0125, "could not be fetched". The latter may hide an
// acceptance, so it does not bear out a refusal for lateness, which an earlier attempt may have escaped.
func (m *move) showsNoCDR(r result) bool {
	return r.operation == sunat.GetStatusCDR && (r.reply.Code == "0127" || r.reply.Code == "0125" && !hasCode(m.Refusal, "2108"))
}

func (m *move) afterAskingOfVoid(r result) {
	switch r.outcome {
	case sunat.Voided:
		m.void(confirmed(receipt.VoidedByLookup))
	case sunat.Accepted, sunat.HeldAccepted, sunat.HeldRejected, sunat.Absent:
		m.conclude(missing, 0)
	default:
		m.askNext(r.operation)
	}
}

func (m *move) askNext(asked sunat.Operation) {
	questions := m.questions()
	switch next := slices.Index(questions, asked) + 1; {
	case next < len(questions):
		m.Question = questions[next]
		m.queue(store.ToAsk, 0)
	case m.NoCDR && !m.NumberHeld:
		m.conclude(noCDR, 0)
	default:
		m.conclude(unknown, 0)
	}
}

// conclude ends a round that brought no verdict: by sending again, by believing
// the refusal that began it, or by leaving the document to a later round or a person.
func (m *move) conclude(found finding, wait time.Duration) {
	refusal := m.Refusal
	switch {
	case refusal == nil:
		m.resend(wait)
	case found != unknown && refusal.Outcome != sunat.Duplicate:
		m.believe(refusal)
	case found == unmatched && saysSpent(refusal):
		// The number is rejected or voided, and nothing valid bears our total.
		m.reject(rulingOf(refusal))
	case found == missing || found == unmatched && m.BySummary:
		// SUNAT called it a repeat and yet lacks it. Once, that is a register running late.
		if m.Setbacks > 1 || !m.BySummary && !m.voiding() {
			m.next.Attention = unconfirmed(m)
		}
		m.resend(m.backOff())
	default:
		m.next.Attention = unconfirmed(m)
		m.ask(m.backOff())
	}
}
