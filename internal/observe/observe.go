// Package observe is what the API and the dashboard share of HTTP: each request's
// id, log line and count, the bound on requests in flight, and refusing an upload.
package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/store"
)

// ReplayedHeader marks an answer that was stored earlier.
const ReplayedHeader = "Idempotent-Replayed"

// LivenessPath is never shed, since a supervisor restarts a node that fails it.
const LivenessPath = "/healthz"

// maxInFlight is where the server starts to shed requests.
const maxInFlight = 4096

// Handler wraps the mux that serves everything.
type Handler struct {
	Mux     *http.ServeMux
	Log     *slog.Logger
	Metrics *metrics.Metrics
	// WriteError answers a request that is shed or whose handler panics.
	WriteError func(http.ResponseWriter, *http.Request, error)

	inFlight atomic.Int64
}

// record is a response on its way out.
type record struct {
	http.ResponseWriter
	status  int
	refusal *fault.Error
}

type recordKey struct{}

// Refused puts an error's code and cause in the request's log line.
func Refused(ctx context.Context, refusal *fault.Error) {
	if r, ok := ctx.Value(recordKey{}).(*record); ok {
		r.refusal = refusal
	}
}

func (r *record) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *record) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	started, id := time.Now(), store.NewID("req")
	w.Header().Set("Request-Id", id)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	response := &record{ResponseWriter: w}
	r = r.WithContext(context.WithValue(r.Context(), recordKey{}, response))
	defer h.inFlight.Add(-1)
	defer h.report(response, r, id, started)
	defer h.recover(response, r)
	if h.inFlight.Add(1) > maxInFlight && r.URL.Path != LivenessPath {
		h.WriteError(response, r, fault.Busy())
		return
	}
	h.Mux.ServeHTTP(response, r)
}

func (h *Handler) recover(response *record, r *http.Request) {
	switch reason := recover(); reason {
	case nil:
	case http.ErrAbortHandler:
		panic(reason)
	default:
		h.WriteError(response, r, fmt.Errorf("panic: %v\n%s", reason, debug.Stack()))
	}
}

// report logs the route's pattern and not its path, since a buyer's link is a secret.
func (h *Handler) report(response *record, r *http.Request, id string, started time.Time) {
	const clientHungUp = 499
	status, level, took := cmp.Or(response.status, http.StatusOK), slog.LevelInfo, time.Since(started)
	var details []slog.Attr
	if refusal := response.refusal; refusal != nil {
		details = append(details, slog.String("code", string(refusal.Code)))
		if errors.Is(refusal, context.Canceled) {
			status, details = clientHungUp, nil
		} else if refusal.Cause != nil {
			level, details = slog.LevelError, append(details, slog.String("error", refusal.Cause.Error()))
		}
	}
	h.Metrics.Request(r.Pattern, status, took, response.Header().Get(ReplayedHeader) != "")
	h.Log.LogAttrs(r.Context(), level, "request", append([]slog.Attr{
		slog.String("request_id", id), slog.String("method", r.Method), slog.String("route", r.Pattern),
		slog.Int("status", status), slog.Int64("micros", took.Microseconds()),
	}, details...)...)
}
