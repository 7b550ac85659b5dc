package store

import (
	"context"
	"time"
)

// waitPoll is how soon a waiter learns of a verdict that another node stored.
const waitPoll = 200 * time.Millisecond

// SettledDocument returns a document as soon as SUNAT has nothing more to say of
// it, or as it stands when patience is done.
func (db *DB) SettledDocument(ctx context.Context, scope Scope, id string, patience <-chan struct{}) (*Document, error) {
	changed, stop := db.Watch(Topic(id))
	defer stop()
	for {
		document, err := db.Read(ctx).Document(scope, id)
		if err != nil || document.State.Status().Settled() {
			return document, err
		}
		select {
		case <-changed:
		case <-time.After(waitPoll):
		case <-patience:
			return document, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
