package export

import (
	"context"
	"sync"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/store"
)

const (
	// maxRunning is for the whole process. A tenant gets half, so that its slow downloads cannot shut others out.
	maxRunning   = 4
	maxPerTenant = maxRunning / 2
	turnWait     = 5 * time.Second
	// restFactor leaves all exports together a sixth of one core while documents are being issued.
	restFactor = 5
	// maxWorked keeps time spent waiting for a slow client from counting as work.
	maxWorked = 200 * time.Millisecond
)

// The bounds belong to the process, as do the cores that they protect.
var (
	running       = make(chan struct{}, maxRunning)
	tenantRunning sync.Map // store.Tenant → chan struct{}
)

// withTurn runs an export once there is room for it, or returns Overloaded.
func withTurn(ctx context.Context, tenant store.Tenant, export func() error) error {
	patience, cancel := context.WithTimeout(ctx, turnWait)
	defer cancel()
	own, _ := tenantRunning.LoadOrStore(tenant, make(chan struct{}, maxPerTenant))
	for _, slots := range []chan struct{}{own.(chan struct{}), running} {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-patience.Done():
			refusal := fault.New(fault.Overloaded, "Too many exports are running. Let one finish, then ask again.")
			refusal.RetryAfter = turnWait
			return refusal
		}
	}
	return export()
}

// giveWay rests after a stretch of work if a document was issued meanwhile. An idle server exports at full speed.
func giveWay(ctx context.Context, issued <-chan struct{}, worked time.Duration) error {
	select {
	case <-issued:
		select {
		case <-time.After(min(worked, maxWorked) * restFactor * time.Duration(len(running))):
		case <-ctx.Done():
		}
	default:
	}
	return ctx.Err()
}
