// Package delivery gets SUNAT's verdict on each document and cancellation.
//
// A claim leases a row and records an attempt; a job makes that one call; a last
// transaction stores the reply and what follows from it. What follows is decided
// without I/O: in move*.go for a document, summary_step.go for a summary, and
// hold.go for a company's whole queue.
package delivery

import (
	"sync"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// Bounds on the calls that one node has under way.
const (
	callsPerCompany = 32
	callsOverall    = 256
)

// Service reports documents to SUNAT.
type Service struct {
	DB        *store.DB
	Accounts  *account.Service
	View      view.Renderer
	Endpoints Endpoints
	Pace
	Metrics *metrics.Metrics
	Now     func() time.Time

	lanes sync.Map // the company's id → *lane
}

// Pace says how long things wait.
type Pace struct {
	Backoff outbox.Backoff
	// Timeout bounds one call.
	Timeout time.Duration
	// SummaryInterval is how long a boleta or a cancellation waits to share a summary.
	SummaryInterval time.Duration
}

// lease leaves a call its whole time-out, and as long again to store the reply.
func (p Pace) lease() time.Duration { return 2 * p.Timeout }

// Loop returns the loop that works through every company's queues.
func (s *Service) Loop() outbox.Loop {
	return outbox.Loop{Name: "delivery to SUNAT", Queue: s, PerLane: callsPerCompany, Overall: callsOverall}
}
