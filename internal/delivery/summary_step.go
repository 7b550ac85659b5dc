package delivery

import (
	"slices"
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// A ticket is the only way to a summary's CDR, so it is given up reluctantly.
const (
	minTicketMisses  = 3
	stuckTicketLife  = 2 * time.Hour
	silentTicketLife = 24 * time.Hour
)

// ending is what became of a summary, as far as its documents are concerned.
type ending int

const (
	stillOpen ending = iota
	allAccepted
	// answerLost: it may have been accepted, and SUNAT will not say.
	answerLost
	// nameTaken: another system sent a summary under this name.
	nameTaken
	lineRepeated
	lineRefused
	// wholeRefused: the fault is in the heading, the signature or the issuer, and in no line.
	wholeRefused
)

// stepSummary moves a summary on after sendSummary or getStatus.
func (s setting) stepSummary(summary *store.Summary, r result) ending {
	if r.operation == sunat.SendSummary {
		r.noteDoubt(&summary.Turn)
	}
	summary.HolderID, summary.LeaseUntil = "", time.Time{}
	end := s.endingOf(summary, r)
	switch {
	case end != stillOpen:
		closeSummary(summary, end, r)
		return end
	case r.outcome == sunat.Ticketed:
		summary.Queue, summary.Ticket, summary.SummaryProgress = store.ToAsk, r.reply.Ticket, store.SummaryProgress{TicketedAt: s.now}
	case missesTicket(r):
		summary.Misses++
	}
	summary.Failures++
	summary.NextAttemptAt = s.now.Add(s.Backoff.Wait(summary.FileName(), summary.Failures))
	return stillOpen
}

func (s setting) endingOf(summary *store.Summary, r result) ending {
	switch code := r.reply.Code; {
	case r.outcome == sunat.Accepted:
		return allAccepted
	case r.outcome == sunat.SummaryRepeats && slices.Contains([]string{"2282", "2323", "2987"}, code):
		return lineRepeated
	case r.outcome == sunat.SummaryRepeats && summary.InDoubt():
		return answerLost
	case r.outcome == sunat.SummaryRepeats:
		return nameTaken
	case r.outcome == sunat.SummaryRefused && !refusesHeading(code), r.outcome == sunat.IssuerUnfit && refusesRate(code):
		return lineRefused
	case r.outcome == sunat.SummaryRefused, r.outcome == sunat.IssuerUnfit, r.outcome == sunat.FileRefused, r.outcome == sunat.SummaryEarly:
		return wholeRefused
	case r.operation == sunat.GetStatus && s.givesUpTicket(summary, r):
		return answerLost
	default:
		return stillOpen
	}
}

func (s setting) givesUpTicket(summary *store.Summary, r result) bool {
	switch age := s.now.Sub(summary.TicketedAt); {
	case missesTicket(r):
		// SUNAT disowns real tickets for a while, so quick polls alone prove nothing.
		return summary.Misses+1 >= minTicketMisses && age >= min(s.Backoff.Max, stuckTicketLife)
	case r.outcome == sunat.TicketPending:
		return age > stuckTicketLife
	default:
		return age > silentTicketLife
	}
}

// missesTicket reports whether SUNAT disowns a ticket, or calls it done and gives no verdict.
func missesTicket(r result) bool {
	return r.outcome == sunat.TicketLost || r.outcome == sunat.Uncertain && (r.reply.Status == "0" || r.reply.Status == "0099")
}

// headingCodes are the ranges of SUNAT's catalog that blame no line. They include codes that
// no current rule gives, since taking one for a line's would reject every line in turn.
var headingCodes = [][2]string{
	{"1000", "1999"},                   // the file
	{"2012", "2013"},                   // the issuer
	{"2072", "2101"},                   // UBL's version, and the signature
	{"2210", "2237"},                   // a daily summary's name, issuer and dates
	{"2283", "2304"}, {"2320", "2321"}, // the same of a baja
	{"2330", "2336"}, {"2346", "2346"}, {"2671", "2671"}, // name against content, and an altered file
}

func refusesHeading(code string) bool {
	return slices.ContainsFunc(headingCodes, func(codes [2]string) bool { return codes[0] <= code && code <= codes[1] })
}

func refusesRate(code string) bool { return code == "3462" || code == "3504" }

func closeSummary(summary *store.Summary, end ending, r result) {
	said := r.ruling()
	summary.Answer, summary.CDRID = said.answer, said.cdrID
	summary.Turn = store.Turn{DoubtSince: summary.DoubtSince}
	switch end {
	case allAccepted:
		summary.Status = store.SummaryAccepted
	case answerLost:
		summary.Status = store.SummaryLost
		if !summary.InDoubt() {
			summary.DoubtSince = summary.CreatedAt
		}
	default:
		summary.Status = store.SummaryRefused
	}
}
