package store

import (
	"context"
	"time"
)

const (
	sweepBatch = 200
	// sweepPause leaves the writer to requests most of the time.
	sweepPause = 50 * time.Millisecond
)

// Sweep runs batch in one small transaction after another, until it finds fewer rows than its limit.
func (db *DB) Sweep(ctx context.Context, now time.Time, batch func(tx *Tx, now time.Time, limit int) (int64, error)) error {
	for {
		var swept int64
		err := db.Write(func(tx *Tx) (err error) {
			swept, err = batch(tx, now, sweepBatch)
			return err
		})
		if err != nil || swept < sweepBatch {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(sweepPause):
		}
	}
}
