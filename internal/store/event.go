package store

import (
	"maps"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// Event is one change to a document or a company.
type Event struct {
	ID string
	// Scope names the event's tenant and company.
	Scope
	// Position counts a tenant's events in the order in which they committed.
	Position int64
	Type     receipt.Change
	// DocumentID and State are set on a document's event, and Attention on a company's.
	DocumentID string
	State      *receipt.State
	Attention  *receipt.Attention
	CreatedAt  time.Time
}

// addEvent keeps an event until the transaction ends. All then take their positions
// at once, so that the tenant's feed is locked only for the commit.
func (tx *Tx) addEvent(e *Event) {
	if tx.events == nil {
		tx.events = map[Tenant][]*Event{}
	}
	tx.events[e.Tenant] = append(tx.events[e.Tenant], e)
}

func (tx *Tx) saveEvents() error {
	for _, tenant := range slices.Sorted(maps.Keys(tx.events)) {
		if err := tx.appendToFeed(tenant, tx.events[tenant]); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) appendToFeed(tenant Tenant, events []*Event) error {
	// Asking for webhooks in the same statement spares a tenant without any a round trip.
	var last int64
	var heard bool
	err := tx.session.query(`INSERT INTO event_positions (tenant, last) VALUES ($1, $2)
		ON CONFLICT (tenant) DO UPDATE SET last = event_positions.last + $2
		RETURNING last, EXISTS (SELECT 1 FROM webhooks WHERE webhooks.tenant = $1)`,
		[]any{tenant, len(events)}, func(r row) error { return r.Scan(&last, &heard) })
	for i := 0; i < len(events) && err == nil; i++ {
		e := events[i]
		e.ID, e.Position = NewID("evt"), last-int64(len(events)-1-i)
		err = tx.send(`INSERT INTO events (tenant, position, id, type, company_id, document_id, state, attention, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			e.Tenant, e.Position, e.ID, e.Type, e.CompanyID, optional{&e.DocumentID}, asJSON(&e.State), asJSON(&e.Attention),
			millis{&e.CreatedAt})
		if err == nil && heard {
			err = tx.addWebhookDeliveries(e)
		}
	}
	return err
}

const selectEvents = `SELECT id, tenant, company_id, position, type, document_id, state, attention, created_at FROM events`

func scanEvent(r row) (*Event, error) {
	e := &Event{}
	return e, r.Scan(&e.ID, &e.Tenant, &e.CompanyID, &e.Position, &e.Type, optional{&e.DocumentID},
		asJSON(&e.State), asJSON(&e.Attention), millis{&e.CreatedAt})
}

// Events lists those within the scope that follow a position, oldest first.
func (q Queries) Events(scope Scope, after int64, limit int) ([]*Event, error) {
	w := scope.where("company_id")
	w.add("position > " + w.bind(after))
	return all(q, scanEvent, selectEvents+w.String()+` ORDER BY position LIMIT `+w.bind(limit), w.args...)
}

// EventAt returns a tenant's event at a position, or nil.
func (q Queries) EventAt(tenant Tenant, position int64) (*Event, error) {
	return one(q, scanEvent, selectEvents+` WHERE tenant = $1 AND position = $2`, tenant, position)
}
