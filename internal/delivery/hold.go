package delivery

import (
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

const (
	// outageAfter is how many files in a row must fail before SUNAT, and not a file, is blamed.
	outageAfter = 3
	// maxOutageProbe lets a backlog start within a minute of SUNAT's return. A refused
	// login gets the whole backoff, since too many tries could lock the SOL user.
	maxOutageProbe = time.Minute
)

// nextHold returns a company's hold after a call. ruc seeds the jitter.
func (s setting) nextHold(hold store.Hold, r result, ruc string) store.Hold {
	switch {
	case r.outcome == sunat.IssuerUnfit && !r.oldCertificate:
		return store.Hold{Cause: store.Unfit, CredentialsID: r.credentialsID}
	case hold.Cause == store.Unfit:
		return hold
	case r.outcome == sunat.CredentialsRefused && !r.isLookup() && hold.Cause != store.LoginRefused:
		return s.probeLater(store.Hold{Cause: store.LoginRefused, CredentialsID: r.credentialsID}, ruc)
	case r.unanswered():
		return s.holdAfterSilence(hold, r, ruc)
	case r.isLookup() && r.reply.CDR == nil:
		// Another service answered, which does not show that sending works.
		if r.probe && hold.Cause != "" {
			hold.ProbeAt = s.now
		}
		return hold
	default:
		return store.Hold{}
	}
}

// holdAfterSilence puts off the next probe or, with no hold yet, counts toward an outage.
// Each file counts once, so that one that always fails is not taken for an outage.
func (s setting) holdAfterSilence(hold store.Hold, r result, ruc string) store.Hold {
	switch held := hold.Cause != ""; {
	case held && r.probe:
		return s.probeLater(hold, ruc)
	case held, !r.fresh:
		return hold
	case hold.Failures+1 >= outageAfter:
		return s.probeLater(store.Hold{Cause: store.Outage, CredentialsID: r.credentialsID}, ruc)
	default:
		return store.Hold{CredentialsID: r.credentialsID, Failures: hold.Failures + 1}
	}
}

func (s setting) probeLater(hold store.Hold, ruc string) store.Hold {
	backoff := s.Backoff
	if hold.Cause == store.Outage {
		backoff.Max = min(backoff.Max, max(backoff.Min, maxOutageProbe))
	}
	hold.Failures++
	hold.ProbeAt = s.now.Add(backoff.Wait(ruc, hold.Failures))
	return hold
}

// probes reports whether a hold lets one call through at a time.
func probes(hold store.Hold) bool {
	return hold.Cause == store.Outage || hold.Cause == store.LoginRefused
}

// sharing returns how long past its NextAttemptAt a row of a queue waits for others.
func (p Pace) sharing(queue store.Queue) time.Duration {
	if queue.SharesSummary() {
		return p.SummaryInterval
	}
	return 0
}

func (p Pace) dueAt(head store.Head) time.Time { return head.NextAttemptAt.Add(p.sharing(head.Queue)) }

// isDue reports whether a head has work that the company's hold lets go now.
func (p Pace) isDue(head store.Head, hold store.Hold, now time.Time) bool {
	switch {
	case head.Queue == store.Blocked, head.Queue == store.Summarized, head.NextAttemptAt.IsZero(), p.dueAt(head).After(now):
		return false
	case hold.Cause == store.Unfit:
		return head.Queue == store.ToAsk
	default:
		return !hold.ProbeAt.After(now)
	}
}
