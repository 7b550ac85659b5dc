package store

import (
	"context"
	"time"
)

const (
	sweepBatch = 200
	// sweepRest is how many times longer a sweep rests than its statement ran. With the
	// commit, which costs as much again, that takes under a tenth of the writer's time.
	sweepRest    = 25
	maxSweepRest = time.Second
)

// Sweep runs batch in one small transaction after another, until it finds fewer rows than its limit.
func (db *DB) Sweep(ctx context.Context, now time.Time, batch func(tx *Tx, now time.Time, limit int) (int64, error)) error {
	for {
		var swept int64
		var worked time.Duration
		err := db.Write(func(tx *Tx) (err error) {
			started := time.Now()
			swept, err = batch(tx, now, sweepBatch)
			worked = time.Since(started)
			return err
		})
		if err != nil || swept < sweepBatch {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(sweepRest*worked, maxSweepRest)):
		}
	}
}
