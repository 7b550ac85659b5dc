package delivery

import (
	"context"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// warnBatch keeps each transaction brief.
const warnBatch = 200

// DeadlineInterval is how often WarnOfDeadlines should run. A document gets as long before it is warned of.
func (p Pace) DeadlineInterval() time.Duration {
	return min(max(p.Backoff.Max, time.Second), time.Minute)
}

// WarnOfDeadlines gives attention to each pending document whose last day is
// tomorrow or earlier, unless it already needs a person for something else.
func (s *Service) WarnOfDeadlines(ctx context.Context) error {
	now := s.Now()
	heads, err := s.DB.Read(ctx).Heads("", now)
	for _, head := range heads {
		more := !head.OfSummaries() && head.SendBy <= receipt.DateOf(now).AddDays(1)
		for more && err == nil && ctx.Err() == nil {
			more, err = s.warn(ctx, head, now.Add(-s.DeadlineInterval()))
		}
	}
	return err
}

// warn looks outside the lock, since it passes over every document that was warned before.
func (s *Service) warn(ctx context.Context, head store.Head, madeBy time.Time) (more bool, err error) {
	found, err := s.DB.Read(ctx).Unwarned(head, madeBy, warnBatch)
	if err != nil || len(found) == 0 {
		return false, err
	}
	return len(found) == warnBatch, s.write(head.Scope, func(b *book) error {
		for _, document := range found {
			d, err := b.tx.Delivery(document.ID)
			if err == nil && d != nil && d.State.Status() == receipt.Pending && d.State.Attention == nil {
				m := b.move(d)
				m.flag(deadlineNear(d.SendBy))
				err = b.save(m)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
