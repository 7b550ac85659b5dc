package store

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// SaveState moves a document to a new state and writes the events of that
// change. d must have been read after its company was locked, and next must
// share no changed pointer with d.State.
func (tx *Tx) SaveState(d *Document, next receipt.State, now time.Time) error {
	changes := next.ChangesSince(d.State)
	tx.tally(d, -1)
	d.State, d.UpdatedAt = next, now
	tx.tally(d, 1)
	var attention string
	if next.Attention != nil {
		attention = string(next.Attention.Code)
	}
	tx.Signal(Topic(d.ID))
	err := tx.send(`UPDATE documents SET state = $2, status = $3, attention = $4, updated_at = $5 WHERE id = $1`,
		d.ID, asJSON(&next), next.Status(), optional{&attention}, millis{&now})
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := tx.addDocumentEvent(d, change); err != nil {
			return err
		}
	}
	return nil
}

// SaveCompanyAttention sets or clears what a locked company needs of a person,
// with an event if that is news.
func (tx *Tx) SaveCompanyAttention(c *Company, attention *receipt.Attention, now time.Time) error {
	news := attention.NewSince(c.Attention)
	c.Attention, c.UpdatedAt = attention, now
	if err := tx.SaveCompany(c); err != nil || !news {
		return err
	}
	return tx.addCompanyEvent(c)
}
