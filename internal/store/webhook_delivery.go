package store

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// WebhooksDue is signalled when there is something new to tell an endpoint.
const WebhooksDue Topic = "webhooks due"

const (
	// NoticePatience is how long a webhook delivery or a mail is retried.
	NoticePatience = 3 * 24 * time.Hour
	// deliveryMemory is how long a finished delivery stays in the log.
	deliveryMemory = 30 * 24 * time.Hour
)

// NoticeStatus is where a webhook delivery or a mail stands.
type NoticeStatus string

const (
	NoticePending   NoticeStatus = "pending"
	NoticeDelivered NoticeStatus = "delivered"
	NoticeFailed    NoticeStatus = "failed"
)

// WebhookDelivery is one event on its way to one endpoint.
type WebhookDelivery struct {
	WebhookID     string
	EventID       string
	EventPosition int64
	EventType     receipt.Change
	DocumentID    string
	Status        NoticeStatus
	// Attempts counts those begun, which fences a worker whose lease ran out.
	Attempts      int
	NextAttemptAt time.Time
	// ExpiresAt is when a pending delivery is given up, and when any other is purged.
	ExpiresAt time.Time
	// Log holds the latest attempts, newest first.
	Log       []WebhookAttempt
	CreatedAt time.Time
}

// WebhookAttempt is one call to an endpoint. Its JSON is both what is stored and what the API shows.
type WebhookAttempt struct {
	At         time.Time `json:"at"`
	DurationMS int64     `json:"duration_ms"`
	StatusCode int       `json:"status_code,omitzero" doc:"Absent if no answer came."`
	Response   string    `json:"response,omitzero" doc:"The start of the answer's body."`
	Error      string    `json:"error,omitzero" doc:"Why no answer came."`
}

// Finish takes a delivery out of the queue.
func (d *WebhookDelivery) Finish(status NoticeStatus, now time.Time) {
	d.Status, d.NextAttemptAt, d.ExpiresAt = status, time.Time{}, now.Add(deliveryMemory)
}

// Restart makes a delivery due now, with all its patience.
func (d *WebhookDelivery) Restart(now time.Time) {
	d.Status, d.NextAttemptAt, d.ExpiresAt = NoticePending, now, now.Add(NoticePatience)
}

func (tx *Tx) addWebhookDeliveries(e *Event) error {
	tx.Signal(WebhooksDue)
	return tx.send(`INSERT INTO webhook_deliveries (webhook_id, event_id, event_position, event_type, document_id,
			status, attempts, next_attempt_at, expires_at, created_at)
		SELECT id, $1, $2, $3, $4, 'pending', 0, $5, $6, $5 FROM webhooks
		WHERE tenant = $7 AND company_id IN ('', $8) AND (events IS NULL OR events LIKE $9)`,
		e.ID, e.Position, e.Type, optional{&e.DocumentID}, millis{&e.CreatedAt}, millis{new(e.CreatedAt.Add(NoticePatience))},
		e.Tenant, e.CompanyID, `%"`+string(e.Type)+`"%`)
}

const selectWebhookDeliveries = `SELECT webhook_id, event_id, event_position, event_type, document_id, status, attempts,
	next_attempt_at, expires_at, log, created_at FROM webhook_deliveries`

func scanWebhookDelivery(r row) (*WebhookDelivery, error) {
	d := &WebhookDelivery{}
	return d, r.Scan(&d.WebhookID, &d.EventID, &d.EventPosition, &d.EventType, optional{&d.DocumentID}, &d.Status, &d.Attempts,
		millis{&d.NextAttemptAt}, millis{&d.ExpiresAt}, asJSON(&d.Log), millis{&d.CreatedAt})
}

// WebhookDeliveries lists a webhook's, or only those with a status. The page counts in event ids.
func (q Queries) WebhookDeliveries(hook *Webhook, status NoticeStatus, page Page) ([]*WebhookDelivery, error) {
	w := &where{}
	w.add("webhook_id = " + w.bind(hook.ID))
	// These are spelled as the partial indexes are, or the planners would not use them.
	switch status {
	case NoticePending:
		w.add("next_attempt_at IS NOT NULL")
	case NoticeFailed:
		w.add("status = 'failed'")
	default:
		compare(w, "status =", status)
	}
	return all(q, scanWebhookDelivery, selectWebhookDeliveries+w.page("event_id", page), w.args...)
}

// LockWebhookDelivery returns a delivery that the transaction may save, or nil.
func (tx *Tx) LockWebhookDelivery(webhookID, eventID string) (*WebhookDelivery, error) {
	return one(tx.Queries, scanWebhookDelivery, selectWebhookDeliveries+` WHERE webhook_id = $1 AND event_id = $2`+tx.rowLock(),
		webhookID, eventID)
}

// LockDueWebhookDeliveries returns an endpoint's deliveries that have been due the longest.
func (tx *Tx) LockDueWebhookDeliveries(webhookID string, now time.Time, limit int) ([]*WebhookDelivery, error) {
	return all(tx.Queries, scanWebhookDelivery, selectWebhookDeliveries+` WHERE webhook_id = $1 AND next_attempt_at <= $2
		ORDER BY next_attempt_at LIMIT $3`+tx.rowLock(), webhookID, millis{&now}, limit)
}

// SaveWebhookDelivery writes a locked delivery.
func (tx *Tx) SaveWebhookDelivery(d *WebhookDelivery) error {
	return tx.send(`UPDATE webhook_deliveries SET status = $3, attempts = $4, next_attempt_at = $5, expires_at = $6, log = $7
		WHERE webhook_id = $1 AND event_id = $2`,
		d.WebhookID, d.EventID, d.Status, d.Attempts, millis{&d.NextAttemptAt}, millis{&d.ExpiresAt}, asJSON(&d.Log))
}

// DueWebhooks lists the ids of the endpoints to which something may be sent now. It hops through
// the index from one endpoint's backlog to the next, so neither idle endpoints nor a long backlog cost anything.
func (q Queries) DueWebhooks(now time.Time) ([]string, error) {
	const next = `SELECT webhook_id FROM webhook_deliveries WHERE next_attempt_at IS NOT NULL`
	const first = ` ORDER BY webhook_id, next_attempt_at LIMIT 1`
	return all(q, scanValue[string], `WITH RECURSIVE waiting (id) AS (
			SELECT (`+next+first+`)
			UNION ALL
			SELECT (`+next+` AND webhook_id > waiting.id`+first+`) FROM waiting WHERE id IS NOT NULL)
		SELECT id FROM waiting
		WHERE (SELECT coalesce(probe_at, 0) FROM webhooks WHERE webhooks.id = waiting.id) <= $1
		AND (SELECT min(next_attempt_at) FROM webhook_deliveries WHERE webhook_id = waiting.id AND next_attempt_at IS NOT NULL) <= $1`,
		millis{&now})
}

// GiveUpWebhookDeliveries fails up to limit deliveries whose patience ran out behind
// an endpoint that is down, and returns how many. Any other gets a last attempt first.
func (tx *Tx) GiveUpWebhookDeliveries(now time.Time, limit int) (int64, error) {
	const overdue = `expires_at <= $1 AND status = 'pending'`
	return tx.exec(`UPDATE webhook_deliveries SET status = 'failed', next_attempt_at = NULL, expires_at = $3
		WHERE `+overdue+` AND (webhook_id, event_id) IN (SELECT webhook_id, event_id FROM webhook_deliveries WHERE `+overdue+`
			AND (SELECT probe_at FROM webhooks WHERE id = webhook_id) IS NOT NULL ORDER BY expires_at LIMIT $2)`,
		millis{&now}, limit, millis{new(now.Add(deliveryMemory))})
}

// PurgeWebhookDeliveries deletes up to limit expired deliveries that are finished
// or whose webhook is gone, and returns how many.
func (tx *Tx) PurgeWebhookDeliveries(now time.Time, limit int) (int64, error) {
	return tx.exec(`DELETE FROM webhook_deliveries WHERE expires_at <= $1 AND (webhook_id, event_id) IN
		(SELECT webhook_id, event_id FROM webhook_deliveries WHERE expires_at <= $1
			AND (status <> 'pending' OR NOT EXISTS (SELECT 1 FROM webhooks WHERE id = webhook_id)) ORDER BY expires_at LIMIT $2)`,
		millis{&now}, limit)
}
