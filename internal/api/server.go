// Package api serves the JSON endpoints.
package api

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/budget"
	"github.com/unavez/unavez/internal/delivery"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/issuing"
	"github.com/unavez/unavez/internal/storable"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
	"github.com/unavez/unavez/internal/webhook"
)

// Server is the API.
type Server struct {
	DB       *store.DB
	Accounts *account.Service
	Keeper   *idempotency.Keeper
	Issuing  *issuing.Service
	Delivery *delivery.Service
	Webhooks *webhook.Service
	View     view.Renderer
	// RateLimit is the requests a second allowed to each tenant; 0 is no limit.
	RateLimit int
	// Serving ends when the node begins to stop, which cuts long waits short.
	Serving context.Context
	Version string

	limiters     sync.Map // store.Tenant → *rate.Limiter
	working      budget.Budget
	largeBodies  *budget.Fair
	longRefusals budget.Budget
}

func (s *Server) routes() []route {
	return slices.Concat(s.documentRoutes(), s.deliveryRoutes(), summaryRoutes(), s.exportRoutes(), s.companyRoutes(),
		s.credentialRoutes(), s.keyRoutes(), s.webhookRoutes(), []route{s.eventFeedRoute(), mailRoute()}, s.simulatorRoutes())
}

// Mount adds the API to a mux.
func (s *Server) Mount(mux *http.ServeMux) {
	s.working = budget.New(maxWorking)
	s.largeBodies = budget.NewFair(largeBodyBudget, accountBodyBudget)
	s.longRefusals = budget.New(longRefusalBudget)
	byPath := map[string]map[string]*route{}
	routes := s.routes()
	for i, r := range routes {
		if byPath[r.path] == nil {
			byPath[r.path] = map[string]*route{}
			mux.Handle(r.path, s.dispatch(byPath[r.path]))
		}
		byPath[r.path][r.method] = &routes[i]
	}
	s.mountReference(mux, routes)
}

// NotFound answers for every path that nothing else serves.
func NotFound(w http.ResponseWriter, r *http.Request) {
	WriteError(w, r, fault.New(fault.NotFound, "Nothing is served at this path. /docs lists the endpoints."))
}

func (s *Server) dispatch(byMethod map[string]*route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		matched := byMethod[r.Method]
		if r.Method == http.MethodHead {
			matched = byMethod[http.MethodGet]
		}
		if matched == nil {
			allowed := strings.Join(slices.Sorted(maps.Keys(byMethod)), ", ")
			w.Header().Set("Allow", allowed)
			WriteError(w, r, fault.New(fault.MethodNotAllowed, "This path takes %s.", allowed))
			return
		}
		c := &call{Request: r, server: s, response: w}
		if err := s.serve(c, matched); err != nil {
			s.refuse(c, fault.From(err))
		}
	}
}

func (s *Server) serve(c *call, r *route) (err error) {
	scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return fault.New(fault.Unauthorized, "Send an API key in the header: Authorization: Bearer uv_test_…")
	}
	if c.caller, err = s.Accounts.Authenticate(c.Context(), strings.TrimSpace(token)); err != nil {
		return err
	}
	if err := s.Throttle(c.caller.Tenant); err != nil {
		return err
	}
	if err := r.need.Authorize(c.caller); err != nil {
		return err
	}
	if !storable.IsText(c.URL.Path) {
		return fault.Missing("object")
	}
	if err := c.readQuery(r.query); err != nil {
		return err
	}
	return r.handle(c)
}

// Throttle spends one request of a tenant's rate limit, or returns RateLimited.
func (s *Server) Throttle(tenant store.Tenant) error {
	if s.RateLimit == 0 {
		return nil
	}
	limiter, known := s.limiters.Load(tenant)
	if !known {
		limiter, _ = s.limiters.LoadOrStore(tenant, rate.NewLimiter(rate.Limit(s.RateLimit), s.RateLimit))
	}
	if limiter.(*rate.Limiter).Allow() {
		return nil
	}
	refusal := fault.New(fault.RateLimited, "This account may send %d requests a second in each environment. Wait, then send the same request again.", s.RateLimit)
	refusal.RetryAfter = time.Second
	return refusal
}
