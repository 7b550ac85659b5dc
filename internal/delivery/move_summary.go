package delivery

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// halveAfter is how many refusals a line shares before its summaries are halved
// even though SUNAT names a line each time, which keeps many bad lines from costing n².
const halveAfter = 2

// blame is what a refusal says of one line.
type blame int

const (
	// unnamed: it names no line, so any may be at fault.
	unnamed blame = iota
	thisLine
	anotherLine
)

// afterSummary takes what ended the summary that held the document.
func (m *move) afterSummary(summary *store.Summary, end ending, r result, blamed blame) {
	if summary.InDoubt() && !m.InDoubt() {
		m.DoubtSince = summary.DoubtSince
	}
	m.Refusal, m.NextAttemptAt = nil, m.now
	if a := m.next.Attention; a != nil && a.Code == receipt.CredentialsRefused {
		m.next.Attention = nil
	}
	switch end {
	case answerLost:
		m.reconcile(m.backOff())
	case lineRepeated:
		m.afterRepeat(summary, r, blamed)
	case lineRefused:
		m.afterRefusedLine(summary, r, blamed)
	case nameTaken:
		m.Setbacks++
		m.summarize(m.Backoff.Wait(m.RUC, m.Setbacks))
	default:
		if r.outcome != sunat.IssuerUnfit && r.outcome != sunat.SummaryEarly {
			m.flag(fileRefused(r.ruling().answer))
		}
		m.Failures++
		m.summarize(m.Backoff.Wait(m.RUC, m.Failures))
	}
}

// afterRefusedLine believes an error in the content only of a line that went alone.
func (m *move) afterRefusedLine(summary *store.Summary, r result, blamed blame) {
	switch {
	case summary.Lines == 1 && r.outcome == sunat.IssuerUnfit:
		m.refused(r.refusal(sunat.IssuerUnfit))
	case summary.Lines == 1:
		m.refused(r.refusal(sunat.Rejected))
	default:
		m.narrow(summary, blamed)
		m.summarize(m.Backoff.Min)
	}
}

// afterRepeat takes a refusal that says that some line was reported, or voided, before.
func (m *move) afterRepeat(summary *store.Summary, r result, blamed blame) {
	m.narrow(summary, blamed)
	// Who reported a line matters, and only a named one that we never sent is surely another system's.
	if !m.InDoubt() && (blamed == unnamed || blamed == thisLine && m.voiding()) {
		m.DoubtSince = summary.CreatedAt
	}
	switch {
	case !m.InDoubt() && summary.Lines > 1:
		m.summarize(m.Backoff.Min)
	case summary.Lines == 1 || blamed == thisLine:
		m.refused(r.refusal(sunat.Duplicate))
	case len(m.questions()) == 0:
		m.LineLimit = 1 // with nothing to ask, only SUNAT's answer to each line alone can tell
		m.summarize(m.Backoff.Min)
	default:
		m.reconcile(m.Backoff.Min)
	}
}

// narrow bounds the document's next summary, so that a line at fault ends up alone.
func (m *move) narrow(summary *store.Summary, blamed blame) {
	m.Setbacks++
	switch {
	case blamed == thisLine:
		m.LineLimit = 1
	case blamed == unnamed || m.Setbacks > halveAfter:
		m.LineLimit = (summary.Lines + 1) / 2
	}
}
