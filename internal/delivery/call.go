package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// A reply may be the only copy of a CDR, so it waits this long for a database that is away.
const (
	storeTries = 240
	storePause = 250 * time.Millisecond
)

// errOvertaken stops a job whose row another worker, or a restore, has taken.
var errOvertaken = errors.New("the work is no longer this worker's")

// call is one job: an attempt about either a document or a summary, as it was when claimed.
type call struct {
	attempt
	company     *store.Company
	certificate *sign.Credential
	client      sunat.Client
	document    *store.Delivery
	summary     *store.Summary
}

// request makes a call to SUNAT.
type request func(context.Context) sunat.Reply

func (s *Service) run(ctx context.Context, c *call) error {
	prepare, apply := s.prepareDocument, (*book).applyToDocument
	if c.summary != nil {
		prepare, apply = s.prepareSummary, (*book).applyToSummary
	}
	send, expected, err := prepare(s.DB.Read(ctx), c)
	if errors.Is(err, errOvertaken) {
		return nil
	}
	r := result{attempt: c.attempt}
	// A worker that was frozen must not send under a lease that has run out.
	switch left := c.startedAt.Add(s.lease()).Sub(s.Now()); {
	case err != nil:
		r.reply = sunat.Reply{Operation: c.operation, NeverSent: true, Failure: "the server could not prepare the call; its log says why"}
	case left <= 0:
		r.reply = sunat.Reply{Operation: c.operation, NeverSent: true, Failure: "the worker's lease ran out before the call"}
	default:
		bounded, cancel := context.WithTimeout(ctx, min(s.Timeout, left))
		r.reply = send(bounded)
		cancel()
	}
	r.outcome = sunat.Meaning(r.reply, expected)
	s.Metrics.SunatCall(string(c.company.Tenant.Environment()), string(c.operation), string(r.outcome))
	return errors.Join(err, s.record(ctx, c, r, apply))
}

// record stores a reply together with all that follows from it.
func (s *Service) record(ctx context.Context, c *call, r result, apply func(*book, *call, result) error) error {
	packed, err := store.PackReply(r.reply)
	if err != nil {
		return err
	}
	change := func(b *book) error {
		if found, err := b.tx.FinishAttempt(r.id, r.outcome, packed, b.now); err != nil || !found {
			return err
		}
		if err := b.weigh(r); err != nil {
			return err
		}
		s.lane(c.company.ID).learn(r, b.hold.Cause != "")
		return apply(b, c, r)
	}
	// If a commit that seemed to fail did not, the next try finds the lease gone and changes nothing.
	for try := 1; ; try++ {
		err := s.writeTogether(c.company.Scope(), change)
		if !fault.Is(err, fault.DatabaseUnavailable) || try == storeTries {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(storePause):
		}
	}
}
