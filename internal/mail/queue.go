package mail

import (
	"context"
	"log/slog"
	netmail "net/mail"
	"sync"
	"time"

	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/storable"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const (
	// connections is few, because providers limit how many one sender may hold.
	connections = 3
	// maxErrorBytes is how much of a refusal is kept.
	maxErrorBytes = 500
)

// Queue sends the mail that is due. Its one lane is the server.
type Queue struct {
	DB     *store.DB
	View   view.Renderer
	Server Server
	// From shows the seller's name unless it has one of its own.
	From    *netmail.Address
	Backoff outbox.Backoff
	Metrics *metrics.Metrics
	Log     *slog.Logger
	Now     func() time.Time

	mutex sync.Mutex
	// While the server is down, one mail probes it at probeAt and the rest wait.
	downSince, probeAt time.Time
}

// Loop returns the loop that works through the queue.
func (q *Queue) Loop() outbox.Loop {
	return outbox.Loop{Name: "mail", Queue: q, PerLane: connections, Overall: connections}
}

func (q *Queue) DueLanes(ctx context.Context) ([]string, error) {
	q.mutex.Lock()
	resting := q.probeAt.After(q.Now())
	q.mutex.Unlock()
	if resting {
		return nil, nil
	}
	if due, err := q.DB.Read(ctx).HasDueMail(q.Now()); !due {
		return nil, err
	}
	return []string{q.Server.Host}, nil
}

func (q *Queue) Claim(_ context.Context, _ string, limit int) ([]outbox.Job, error) {
	q.mutex.Lock()
	down := !q.downSince.IsZero()
	q.mutex.Unlock()
	if down {
		// A limit short of all the connections means that a probe is under way.
		if limit < connections {
			return nil, nil
		}
		limit = 1
	}
	now := q.Now()
	var leased []*store.Mail
	err := q.DB.Write(func(tx *store.Tx) (err error) {
		leased, err = tx.ClaimMails(now, now.Add(2*q.Server.Timeout), limit)
		return err
	})
	if err != nil {
		return nil, err
	}
	jobs := make([]outbox.Job, len(leased))
	for i, mail := range leased {
		jobs[i] = func(ctx context.Context) error { return q.deliver(ctx, mail) }
	}
	return jobs, nil
}

func (q *Queue) deliver(ctx context.Context, mail *store.Mail) error {
	document, err := q.DB.Read(ctx).AnyDocument(mail.DocumentID)
	if err != nil || document == nil {
		return err
	}
	switch document.State.Status() {
	case receipt.Cancelled:
		return q.record(mail, store.NoticeFailed, "The document was cancelled before it could be mailed.")
	case receipt.Cancelling:
		return q.record(mail, store.NoticePending, "The document is being cancelled.")
	}
	message, err := q.compose(q.DB.Read(ctx), document)
	if err != nil {
		return err
	}
	err = q.Server.send(ctx, message)
	code := refusal(err)
	q.Metrics.Notification("mail", err == nil)
	q.noteServer(err == nil || code != 0)
	switch {
	case err == nil:
		return q.record(mail, store.NoticeDelivered, "")
	case code >= 500:
		return q.record(mail, store.NoticeFailed, q.Server.scrub(err.Error()))
	case code >= 400:
		return q.record(mail, store.NoticePending, q.Server.scrub(err.Error()))
	default:
		// This is the operator's to mend, and its details are no tenant's business.
		q.Log.Warn("the mail server took no mail and will be tried again", "error", q.Server.scrub(err.Error()))
		return q.record(mail, store.NoticePending, "The mail server is down or refuses this sender. The operator's log says why.")
	}
}

// noteServer waits as long again as an outage has lasted, which doubles the wait with each probe.
func (q *Queue) noteServer(working bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if working {
		q.downSince, q.probeAt = time.Time{}, time.Time{}
		return
	}
	now := q.Now()
	if q.downSince.IsZero() {
		q.downSince = now
	}
	q.probeAt = now.Add(min(max(now.Sub(q.downSince), q.Backoff.Min), q.Backoff.Max))
}

func (q *Queue) record(mail *store.Mail, status store.NoticeStatus, reason string) error {
	now := q.Now()
	mail.Status, mail.NextAttemptAt, mail.UpdatedAt = status, time.Time{}, now
	mail.Error = storable.Clip(reason, maxErrorBytes)
	if status == store.NoticePending {
		if now.Sub(mail.CreatedAt) < store.NoticePatience {
			mail.NextAttemptAt = now.Add(q.Backoff.Wait(mail.DocumentID, mail.Attempts))
		} else {
			mail.Status = store.NoticeFailed
		}
	}
	if mail.Status == store.NoticeFailed {
		q.Log.Warn("a document will not be mailed", "document_id", mail.DocumentID)
	}
	return q.DB.Write(func(tx *store.Tx) error { return tx.SaveMail(mail) })
}
