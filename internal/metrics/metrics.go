// Package metrics counts what a node does, for Prometheus. No label names a tenant.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics are one node's counters.
type Metrics struct {
	registry   *prometheus.Registry
	requests   *prometheus.CounterVec
	latency    *prometheus.HistogramVec
	replays    prometheus.Counter
	sunatCalls *prometheus.CounterVec
	outgoing   *prometheus.CounterVec
}

func New() *Metrics {
	m := &Metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "unavez_http_requests_total", Help: "HTTP requests answered.",
		}, []string{"route", "status"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "unavez_http_request_duration_seconds", Help: "Time taken to answer an HTTP request.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
		}, []string{"route"}),
		replays: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "unavez_idempotent_replays_total", Help: "Requests answered with a stored response.",
		}),
		sunatCalls: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "unavez_sunat_calls_total", Help: "Calls to SUNAT, an OSE or the simulator, by what the reply meant.",
		}, []string{"environment", "operation", "outcome"}),
		outgoing: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "unavez_notifications_total", Help: "Attempts to deliver a webhook or a mail.",
		}, []string{"channel", "result"}),
	}
	m.registry.MustRegister(m.requests, m.latency, m.replays, m.sunatCalls, m.outgoing,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

// Request counts an answered request. route is a pattern, never a path.
func (m *Metrics) Request(route string, status int, took time.Duration, replayed bool) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.latency.WithLabelValues(route).Observe(took.Seconds())
	if replayed {
		m.replays.Inc()
	}
}

// SunatCall counts a call by its outcome.
func (m *Metrics) SunatCall(environment, operation, outcome string) {
	m.sunatCalls.WithLabelValues(environment, operation, outcome).Inc()
}

// Notification counts an attempt on the channel "webhook" or "mail".
func (m *Metrics) Notification(channel string, delivered bool) {
	result := "failed"
	if delivered {
		result = "delivered"
	}
	m.outgoing.WithLabelValues(channel, result).Inc()
}
