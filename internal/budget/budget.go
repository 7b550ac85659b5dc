// Package budget bounds how much of something, such as memory, requests hold at once.
package budget

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Patience is how long a request waits for its share.
const Patience = 5 * time.Second

// Budget is an amount that requests take shares of.
type Budget struct{ free *semaphore.Weighted }

func New(size int64) Budget { return Budget{semaphore.NewWeighted(size)} }

// Take reports whether a share came free within Patience. If so, Release must follow.
func (b Budget) Take(ctx context.Context, share int64) bool {
	if b.TakeNow(share) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	return b.free.Acquire(ctx, share) == nil
}

// TakeNow is Take without waiting.
func (b Budget) TakeNow(share int64) bool { return b.free.TryAcquire(share) }

func (b Budget) Release(share int64) { b.free.Release(share) }

// Fair is a budget of which no owner can hold all, so that one's stalled requests stop no other's.
// It remembers every owner, so callers must not be able to invent them.
type Fair struct {
	whole    Budget
	perOwner int64
	owners   sync.Map // an owner's name → Budget
}

func NewFair(size, perOwner int64) *Fair { return &Fair{whole: New(size), perOwner: perOwner} }

// Take is Budget.Take for both the owner's part and the whole.
func (f *Fair) Take(ctx context.Context, owner string, share int64) (release func(), taken bool) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	known, _ := f.owners.LoadOrStore(owner, New(f.perOwner))
	part := known.(Budget)
	if !part.Take(ctx, share) {
		return nil, false
	}
	if !f.whole.Take(ctx, share) {
		part.Release(share)
		return nil, false
	}
	return func() {
		f.whole.Release(share)
		part.Release(share)
	}, true
}
