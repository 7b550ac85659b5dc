// Package outbox runs the work that rows in the database say is due.
//
// A queue has lanes, such as companies or webhook endpoints. Each lane has its
// own bound on concurrent jobs, so a slow one holds up no other.
package outbox

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

// lookGap keeps a stream of signals from becoming a stream of queries.
const lookGap = 5 * time.Millisecond

// Job does one piece of leased work and stores its outcome. If it fails or the
// process dies, the lease runs out and the work is claimed again.
type Job func(ctx context.Context) error

// Queue is one kind of work.
type Queue interface {
	// DueLanes lists the lanes that have work to claim now.
	DueLanes(ctx context.Context) ([]string, error)
	// Claim leases up to limit pieces of a lane's due work.
	Claim(ctx context.Context, lane string, limit int) ([]Job, error)
}

// Loop works through a queue.
type Loop struct {
	Name  string
	Queue Queue
	// PerLane and Overall bound the jobs that run at once.
	PerLane, Overall int
	// Poll is how often to look for work that time or another node made due.
	Poll time.Duration
	// Wake says that this process has just added work. It may be nil.
	Wake <-chan struct{}
	// Grace is how long running jobs get to finish once Run's context ends.
	Grace time.Duration
	Log   *slog.Logger
}

// Run works until ctx ends, and returns when its jobs have.
func (l *Loop) Run(ctx context.Context) {
	jobs, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	r := &run{Loop: l, jobs: jobs, running: map[string]int{}, claiming: map[string]bool{}, freed: make(chan struct{}, 1)}
	poll := time.NewTicker(l.Poll)
	defer poll.Stop()
	for ctx.Err() == nil {
		r.look(ctx)
		time.Sleep(lookGap)
		select {
		case <-ctx.Done():
		case <-poll.C:
		case <-l.Wake:
		case <-r.freed:
		}
	}
	defer time.AfterFunc(l.Grace, abandon).Stop()
	r.workers.Wait()
}

// Step claims from each due lane once and runs the jobs one after another. It
// returns how many ran, which lets a simulation drive the queue on its own clock.
func (l *Loop) Step(ctx context.Context) (ran int, err error) {
	lanes, err := l.Queue.DueLanes(ctx)
	if err != nil {
		return 0, err
	}
	for _, lane := range lanes {
		jobs, err := l.Queue.Claim(ctx, lane, l.PerLane)
		if err != nil {
			return ran, err
		}
		for _, job := range jobs {
			ran++
			if err := job(ctx); err != nil {
				return ran, err
			}
		}
	}
	return ran, nil
}

// run is the state of one call to Run.
type run struct {
	*Loop
	jobs    context.Context
	workers sync.WaitGroup
	freed   chan struct{}

	mutex    sync.Mutex
	running  map[string]int
	claiming map[string]bool
	total    int
}

func (r *run) look(ctx context.Context) {
	lanes, err := r.Queue.DueLanes(ctx)
	report(ctx, r.Log, r.Name, err)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, lane := range lanes {
		limit := r.share(lane, len(lanes))
		if limit <= 0 || r.claiming[lane] {
			continue
		}
		r.claiming[lane] = true
		r.occupy(lane, limit)
		r.workers.Go(func() { r.claim(ctx, lane, limit) })
	}
}

// share is how many more jobs a lane may start. A lane with none running always
// gets one, so that stuck lanes cannot starve it by filling the overall bound.
func (r *run) share(lane string, dueLanes int) int {
	fair := min(r.PerLane, max(1, r.Overall/dueLanes))
	limit := min(fair-r.running[lane], r.Overall-r.total)
	if r.running[lane] == 0 {
		return max(limit, 1)
	}
	return limit
}

func (r *run) claim(ctx context.Context, lane string, limit int) {
	jobs, err := r.Queue.Claim(ctx, lane, limit)
	report(ctx, r.Log, r.Name, err)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.claiming, lane)
	r.occupy(lane, len(jobs)-limit)
	for _, job := range jobs {
		r.workers.Go(func() { r.work(lane, job) })
	}
	if len(jobs) > 0 {
		r.lookAgain()
	}
}

func (r *run) work(lane string, job Job) {
	defer func() {
		if reason := recover(); reason != nil {
			report(r.jobs, r.Log, r.Name, fmt.Errorf("panic: %v\n%s", reason, debug.Stack()))
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.occupy(lane, -1)
		r.lookAgain()
	}()
	report(r.jobs, r.Log, r.Name, job(r.jobs))
}

func (r *run) occupy(lane string, slots int) {
	r.total += slots
	if r.running[lane] += slots; r.running[lane] == 0 {
		delete(r.running, lane)
	}
}

func (r *run) lookAgain() {
	select {
	case r.freed <- struct{}{}:
	default:
	}
}
