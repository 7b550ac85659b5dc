package outbox

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// piles is a queue whose lanes each have a number of jobs.
type piles struct {
	work func(ctx context.Context, lane string)

	mutex      sync.Mutex
	left, done map[string]int
}

func (p *piles) DueLanes(context.Context) ([]string, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.left)), func(lane string) bool { return p.left[lane] == 0 }), nil
}

func (p *piles) Claim(_ context.Context, lane string, limit int) ([]Job, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	count := min(limit, p.left[lane])
	p.left[lane] -= count
	return slices.Repeat([]Job{func(ctx context.Context) error {
		defer func() {
			p.mutex.Lock()
			defer p.mutex.Unlock()
			p.done[lane]++
		}()
		p.work(ctx, lane)
		return nil
	}}, count), nil
}

func TestStuckAndPanickingLanesHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := &piles{left: map[string]int{"stuck": 100}, done: map[string]int{}}
		queue.work = func(ctx context.Context, lane string) {
			if lane == "stuck" {
				<-ctx.Done()
			} else if lane == "broken" {
				panic("a bug")
			}
		}
		loop := Loop{Queue: queue, PerLane: 4, Overall: 4, Poll: time.Second, Grace: time.Minute, Log: slog.New(slog.DiscardHandler)}
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { loop.Run(ctx) })
		time.Sleep(time.Minute)
		queue.mutex.Lock()
		queue.left["broken"], queue.left["healthy"] = 10, 10
		queue.mutex.Unlock()
		time.Sleep(2 * loop.Poll)

		stopped := time.Now()
		stop()
		running.Wait()
		if want := map[string]int{"stuck": 4, "broken": 10, "healthy": 10}; !maps.Equal(queue.done, want) {
			t.Errorf("the jobs that ran were %v", queue.done)
		}
		if waited := time.Since(stopped).Round(time.Second); waited != loop.Grace {
			t.Errorf("stuck jobs had %s to finish", waited)
		}
	})
}

func TestBackoffDoublesWithinItsBoundsAndSpreadsRows(t *testing.T) {
	backoff := Backoff{Min: time.Second, Max: time.Minute}
	for failures, ceiling := range map[int]time.Duration{1: time.Second, 2: 2 * time.Second, 5: 16 * time.Second, 7: time.Minute, 1 << 30: time.Minute} {
		one, other := backoff.Wait("F001-1", failures), backoff.Wait("F001-2", failures)
		if one < max(backoff.Min, ceiling/2) || one > ceiling || one == other && failures > 1 {
			t.Errorf("failure %d waits %s and %s", failures, one, other)
		}
	}
}
