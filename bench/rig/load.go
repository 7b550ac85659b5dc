package rig

import (
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Timing is how long a run of operations took, together and each.
type Timing struct {
	Count     int
	Elapsed   time.Duration
	Latencies []time.Duration
}

func (t Timing) Rate() float64 { return float64(t.Count) / t.Elapsed.Seconds() }

// Percentile returns 0 if operations were not timed one by one.
func (t Timing) Percentile(share float64) time.Duration {
	if len(t.Latencies) == 0 {
		return 0
	}
	return t.Latencies[int(share*float64(len(t.Latencies)-1))]
}

// A Limit says whether the nth operation, counted from 0, should start.
type Limit func(n int, elapsed time.Duration) bool

func During(span time.Duration) Limit {
	return func(_ int, elapsed time.Duration) bool { return elapsed < span }
}

func Times(count int) Limit { return func(n int, _ time.Duration) bool { return n < count } }

// Repeat has each worker start its next operation as soon as its last one ends.
func Repeat(workers int, more Limit, operation func(worker, n int) error) (Timing, error) {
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
	timed := Timing{Elapsed: time.Since(started), Latencies: slices.Concat(latencies...)}
	timed.Count = len(timed.Latencies)
	slices.Sort(timed.Latencies)
	return timed, err
}
