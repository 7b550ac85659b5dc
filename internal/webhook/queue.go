package webhook

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const (
	// downAfter is how many events in a row must fail their first attempt for an endpoint to count
	// as down. Retries do not count, or one event that it chokes on would hold up all the others.
	downAfter = 5
	// probeCandidates is how many due deliveries a probe is chosen from.
	probeCandidates = 100
	loggedAttempts  = 10
)

// Queue delivers events, with one lane for each endpoint.
type Queue struct {
	DB   *store.DB
	View view.Renderer
	// Client must be a netguard's.
	Client *http.Client
	// Timeout bounds one call. What a dead process held is taken over after twice this.
	Timeout time.Duration
	Backoff outbox.Backoff
	Metrics *metrics.Metrics
	Now     func() time.Time
}

// Loop returns the loop that works through the queue.
func (q *Queue) Loop() outbox.Loop {
	return outbox.Loop{Name: "webhooks", Queue: q, PerLane: 16, Overall: 256}
}

func (q *Queue) DueLanes(ctx context.Context) ([]string, error) {
	return q.DB.Read(ctx).DueWebhooks(q.Now())
}

func (q *Queue) Claim(_ context.Context, webhookID string, limit int) ([]outbox.Job, error) {
	var hook *store.Webhook
	var leased []*store.WebhookDelivery
	err := q.DB.Write(func(tx *store.Tx) (err error) {
		if hook, err = tx.LockAnyWebhook(webhookID); hook != nil && err == nil {
			leased, err = q.lease(tx, hook, limit)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	jobs := make([]outbox.Job, len(leased))
	for i, delivery := range leased {
		jobs[i] = func(ctx context.Context) error { return q.deliver(ctx, hook, delivery) }
	}
	return jobs, nil
}

// lease takes due deliveries or, from an endpoint that is down, one probe.
func (q *Queue) lease(tx *store.Tx, hook *store.Webhook, limit int) ([]*store.WebhookDelivery, error) {
	now := q.Now()
	until, down := now.Add(2*q.Timeout), !hook.ProbeAt.IsZero()
	if hook.ProbeAt.After(now) {
		return nil, nil
	}
	if down {
		limit = probeCandidates
	}
	due, err := tx.LockDueWebhookDeliveries(hook.ID, now, limit)
	if err != nil || len(due) == 0 {
		return nil, err
	}
	if down {
		// The least tried is the least likely to fail for a reason of its own.
		due = []*store.WebhookDelivery{slices.MinFunc(due, func(a, b *store.WebhookDelivery) int { return a.Attempts - b.Attempts })}
		hook.ProbeAt = until
		err = tx.SaveWebhook(hook)
	}
	for _, delivery := range due {
		delivery.Attempts, delivery.NextAttemptAt = delivery.Attempts+1, until
		err = cmp.Or(err, tx.SaveWebhookDelivery(delivery))
	}
	return due, err
}

// deliver makes one attempt. hook and leased are as they were claimed.
func (q *Queue) deliver(ctx context.Context, hook *store.Webhook, leased *store.WebhookDelivery) error {
	request, err := q.request(ctx, hook, leased)
	if err != nil {
		return err
	}
	attempt := q.call(request)
	delivered := attempt.StatusCode/100 == 2
	q.Metrics.Notification("webhook", delivered)
	return q.DB.Write(func(tx *store.Tx) error {
		var err error
		if delivered {
			err = tx.ReviveWebhook(hook.ID)
		} else {
			err = q.blame(tx, hook.ID, !hook.ProbeAt.IsZero(), leased.Attempts == 1)
		}
		if err != nil {
			return err
		}
		return q.record(tx, leased, attempt, delivered)
	})
}

// blame counts a failure against an endpoint. Once it is down only probes
// lengthen the wait, so that calls which failed together count as one blip.
func (q *Queue) blame(tx *store.Tx, webhookID string, probe, firstAttempt bool) error {
	hook, err := tx.LockAnyWebhook(webhookID)
	if err != nil || hook == nil {
		return err
	}
	if down := !hook.ProbeAt.IsZero(); down && !probe || !down && !firstAttempt {
		return nil
	}
	if hook.Failures++; hook.Failures >= downAfter {
		hook.ProbeAt = q.Now().Add(q.Backoff.Wait(hook.ID, hook.Failures-downAfter+1))
	}
	return tx.SaveWebhook(hook)
}

func (q *Queue) record(tx *store.Tx, leased *store.WebhookDelivery, attempt store.WebhookAttempt, delivered bool) error {
	d, err := tx.LockWebhookDelivery(leased.WebhookID, leased.EventID)
	if err != nil || d == nil {
		return err
	}
	d.Log = slices.Insert(d.Log[:min(len(d.Log), loggedAttempts-1)], 0, attempt)
	switch now := q.Now(); {
	case delivered:
		d.Finish(store.NoticeDelivered, now)
	case d.Status != store.NoticePending || d.Attempts != leased.Attempts:
		// A later attempt decides.
	case !now.Before(d.ExpiresAt):
		d.Finish(store.NoticeFailed, now)
	default:
		d.NextAttemptAt = now.Add(q.Backoff.Wait(d.EventID, d.Attempts))
	}
	return tx.SaveWebhookDelivery(d)
}

// Tidy gives up on what has waited too long for an endpoint that is down, and purges the old log.
func (q *Queue) Tidy(ctx context.Context) error {
	if err := q.DB.Sweep(ctx, q.Now(), (*store.Tx).GiveUpWebhookDeliveries); err != nil {
		return err
	}
	return q.DB.Sweep(ctx, q.Now(), (*store.Tx).PurgeWebhookDeliveries)
}
