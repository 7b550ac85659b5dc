package store

import (
	"slices"
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// SaveState is SaveDelivery that also moves the document to a new state and writes
// the events and the mail of that change. d must have been read after its company
// was locked, and next must share no changed pointer with d.State.
func (tx *Tx) SaveState(d *Delivery, next receipt.State, now time.Time) error {
	changes := next.ChangesSince(d.State)
	tx.tally(&d.Document, -1)
	d.State, d.UpdatedAt = next, now
	tx.tally(&d.Document, 1)
	var attention string
	if next.Attention != nil {
		attention = string(next.Attention.Code)
	}
	tx.Signal(Topic(d.ID))
	// One statement, since on PostgreSQL each leaves a dead entry in every index.
	err := tx.send(updateDelivery+`, state = $12, status = $13, attention = $14, updated_at = $15 WHERE id = $11`,
		append(d.updateArgs(), asJSON(&next), next.Status(), optional{&attention}, millis{&now})...)
	if err != nil {
		return err
	}
	for _, change := range changes {
		tx.addEvent(&Event{Scope: d.Scope, Type: change, DocumentID: d.ID, State: &next, CreatedAt: now})
	}
	// A document that was accepted while being cancelled is mailed only if the cancellation fails.
	stands := slices.Contains(changes, receipt.DocumentAccepted) || slices.Contains(changes, receipt.DocumentCancelFailed)
	if stands && d.MailTo != "" && next.Status() == receipt.Accepted {
		return tx.addMail(&d.Document)
	}
	return nil
}
