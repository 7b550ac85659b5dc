package store

import (
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

// Webhook is an endpoint that is told of events.
type Webhook struct {
	ID string
	// Scope is whose events it hears.
	Scope
	URL string
	// Events is empty if it hears every type.
	Events        []receipt.Change
	SealedSecrets []byte
	// OverlapUntil is when the secret before the last rotation stops signing.
	OverlapUntil time.Time
	// Failures counts the signs since its last success that the endpoint is down.
	Failures int
	// ProbeAt is set while the endpoint is down, and nothing is sent to it before then.
	ProbeAt   time.Time
	CreatedAt time.Time
}

const selectWebhooks = `SELECT id, tenant, company_id, url, events, sealed_secrets, overlap_until, failures, probe_at, created_at
	FROM webhooks`

func scanWebhook(r row) (*Webhook, error) {
	w := &Webhook{}
	return w, r.Scan(&w.ID, &w.Tenant, &w.CompanyID, &w.URL, asJSON(&w.Events), &w.SealedSecrets, millis{&w.OverlapUntil},
		&w.Failures, millis{&w.ProbeAt}, millis{&w.CreatedAt})
}

// Webhook returns a webhook within the scope, or NotFound.
func (q Queries) Webhook(scope Scope, id string) (*Webhook, error) { return q.webhook(scope, id, "") }

// LockWebhook is Webhook, and also keeps other writers away from it. Lock it before any of its deliveries.
func (tx *Tx) LockWebhook(scope Scope, id string) (*Webhook, error) {
	return tx.webhook(scope, id, tx.rowLock())
}

func (q Queries) webhook(scope Scope, id, lock string) (*Webhook, error) {
	w := scope.where("company_id")
	w.add("id = " + w.bind(id))
	hook, err := one(q, scanWebhook, selectWebhooks+w.String()+lock, w.args...)
	if err == nil && hook == nil {
		return nil, fault.Missing("webhook")
	}
	return hook, err
}

// LockAnyWebhook locks a webhook of any tenant, for a worker. It returns nil if it was deleted.
func (tx *Tx) LockAnyWebhook(id string) (*Webhook, error) {
	return one(tx.Queries, scanWebhook, selectWebhooks+` WHERE id = $1`+tx.rowLock(), id)
}

// Webhooks lists those within the scope.
func (q Queries) Webhooks(scope Scope, page Page) ([]*Webhook, error) {
	w := scope.where("company_id")
	return all(q, scanWebhook, selectWebhooks+w.page("id", page), w.args...)
}

// CountWebhooks counts those that have exactly this scope.
func (q Queries) CountWebhooks(scope Scope) (int, error) {
	return one(q, scanValue[int], `SELECT count(*) FROM webhooks WHERE tenant = $1 AND company_id = $2`, scope.Tenant, scope.CompanyID)
}

func (tx *Tx) AddWebhook(w *Webhook) error {
	var events *[]receipt.Change
	if len(w.Events) > 0 {
		events = &w.Events
	}
	return tx.send(`INSERT INTO webhooks (id, tenant, company_id, url, events, sealed_secrets, failures, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, 0, $7)`,
		w.ID, w.Tenant, w.CompanyID, w.URL, asJSON(events), w.SealedSecrets, millis{&w.CreatedAt})
}

// SaveWebhook writes the secrets and the health of a locked webhook.
func (tx *Tx) SaveWebhook(w *Webhook) error {
	return tx.send(`UPDATE webhooks SET sealed_secrets = $2, overlap_until = $3, failures = $4, probe_at = $5 WHERE id = $1`,
		w.ID, w.SealedSecrets, millis{&w.OverlapUntil}, w.Failures, millis{&w.ProbeAt})
}

// ReviveWebhook forgets an endpoint's failures. A healthy one's row is left
// unlocked, so that its deliveries commit side by side.
func (tx *Tx) ReviveWebhook(id string) error {
	return tx.send(`UPDATE webhooks SET failures = 0, probe_at = NULL WHERE id = $1 AND failures > 0`, id)
}

// DeleteWebhook leaves its deliveries to the purge.
func (tx *Tx) DeleteWebhook(id string) error {
	return tx.send(`DELETE FROM webhooks WHERE id = $1`, id)
}
