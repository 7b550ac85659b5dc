package export

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/unavez/unavez/internal/budget"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/store"
)

const (
	maxRunning = 4
	// maxPerTenant keeps one tenant's slow downloads from shutting others out.
	maxPerTenant = maxRunning / 2
	// restFactor leaves all exports together a sixth of one core while documents are being issued.
	restFactor = 5
	// maxWorked keeps time spent waiting for a slow client from counting as work.
	maxWorked = 200 * time.Millisecond
)

// turns bounds the exports that run at once.
type turns struct {
	slots   *budget.Fair
	running atomic.Int64
}

func newTurns() *turns { return &turns{slots: budget.NewFair(maxRunning, maxPerTenant)} }

// processTurns serves the API and the dashboard alike, since they share the cores that it protects.
var processTurns = newTurns()

// take runs an export once there is room for it, or returns Overloaded.
func (t *turns) take(ctx context.Context, tenant store.Tenant, export func() error) error {
	release, taken := t.slots.Take(ctx, string(tenant), 1)
	if !taken {
		refusal := fault.New(fault.Overloaded, "Too many exports are running. Let one finish, then ask again.")
		refusal.RetryAfter = budget.Patience
		return refusal
	}
	defer release()
	t.running.Add(1)
	defer t.running.Add(-1)
	return export()
}

// giveWay rests after a stretch of work if a document was issued meanwhile. An idle server exports at full speed.
func (t *turns) giveWay(ctx context.Context, issued <-chan struct{}, worked time.Duration) error {
	select {
	case <-issued:
		select {
		case <-time.After(min(worked, maxWorked) * restFactor * time.Duration(t.running.Load())):
		case <-ctx.Done():
		}
	default:
	}
	return ctx.Err()
}
