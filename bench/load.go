package main

import (
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// timing is how long a run of operations took, together and each.
type timing struct {
	count     int
	elapsed   time.Duration
	latencies []time.Duration
}

func (t timing) rate() float64 { return float64(t.count) / t.elapsed.Seconds() }

// percentile returns 0 if operations were not timed one by one.
func (t timing) percentile(share float64) time.Duration {
	if len(t.latencies) == 0 {
		return 0
	}
	return t.latencies[int(share*float64(len(t.latencies)-1))]
}

// A limit says whether the nth operation, counted from 0, should start.
type limit func(n int, elapsed time.Duration) bool

func during(span time.Duration) limit {
	return func(_ int, elapsed time.Duration) bool { return elapsed < span }
}

func times(count int) limit { return func(n int, _ time.Duration) bool { return n < count } }

// repeat has each worker start its next operation as soon as its last one ends.
func repeat(workers int, more limit, operation func(worker, n int) error) (timing, error) {
	var next atomic.Int64
	var group errgroup.Group
	latencies := make([][]time.Duration, workers)
	started := time.Now()
	for worker := range workers {
		group.Go(func() error {
			for {
				n, at := int(next.Add(1)-1), time.Now()
				if !more(n, at.Sub(started)) {
					return nil
				}
				if err := operation(worker, n); err != nil {
					return err
				}
				latencies[worker] = append(latencies[worker], time.Since(at))
			}
		})
	}
	err := group.Wait()
	timed := timing{elapsed: time.Since(started), latencies: slices.Concat(latencies...)}
	timed.count = len(timed.latencies)
	slices.Sort(timed.latencies)
	return timed, err
}
