package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/unavez/unavez/internal/store"
)

// A reading is reused for restFactor times as long as it took, within these
// bounds, so that no rate of scrapes takes much of one database connection.
const (
	shortestRest = time.Second
	longestRest  = time.Minute
	restFactor   = 50
)

// gauges describes the database, and so is the same on every node.
type gauges struct {
	read func(store.Environment) (store.Gauges, error)
	now  func() time.Time

	reading sync.Mutex
	staleAt time.Time
	last    []prometheus.Metric
}

// AddGauges exposes what read returns for each environment.
func (m *Metrics) AddGauges(read func(store.Environment) (store.Gauges, error), now func() time.Time) error {
	return m.registry.Register(&gauges{read: read, now: now})
}

// Describe sends nothing, which tells the registry that the set varies.
func (*gauges) Describe(chan<- *prometheus.Desc) {}

func (g *gauges) Collect(into chan<- prometheus.Metric) {
	for _, metric := range g.current() {
		into <- metric
	}
}

func (g *gauges) current() []prometheus.Metric {
	g.reading.Lock()
	defer g.reading.Unlock()
	if started := g.now(); !started.Before(g.staleAt) {
		g.last = g.measure(started)
		finished := g.now()
		g.staleAt = finished.Add(min(max(shortestRest, restFactor*finished.Sub(started)), longestRest))
	}
	return g.last
}

func (g *gauges) measure(now time.Time) (measured []prometheus.Metric) {
	for _, environment := range []store.Environment{store.Test, store.Live} {
		reading, err := g.read(environment)
		if err != nil {
			return []prometheus.Metric{databaseUp(0)}
		}
		measured = append(measured, describe(environment, reading, now)...)
	}
	return append(measured, databaseUp(1))
}

func databaseUp(value float64) prometheus.Metric {
	return gauge("unavez_database_up", "Whether the database answered the last reading of the gauges.", nil, value)
}

func describe(environment store.Environment, reading store.Gauges, now time.Time) (described []prometheus.Metric) {
	add := func(name string, value int64, help string) {
		described = append(described, gauge(name, help, prometheus.Labels{"environment": string(environment)}, float64(value)))
	}
	var age time.Duration
	if !reading.WaitingSince.IsZero() {
		age = max(0, now.Sub(reading.WaitingSince))
	}
	add("unavez_queue_depth", reading.Unsettled, "Documents that are pending or cancelling.")
	add("unavez_queue_oldest_age_seconds", int64(age.Seconds()), "How long the oldest of them has waited for SUNAT.")
	add("unavez_queue_needing_attention", reading.NeedAttention, "Those of them that need a person.")
	add("unavez_held_companies", reading.HeldCompanies, "Companies whose queue is held by an outage, their login or their certificate.")
	add("unavez_paused_series", reading.PausedSeries, "Series that issue nothing until a person moves them.")
	add("unavez_webhook_backlog", reading.WebhookBacklog, "Webhook deliveries that are still being tried.")
	add("unavez_mail_backlog", reading.MailBacklog, "Mails that are still being tried.")
	if !reading.CertificateExpiry.IsZero() {
		add("unavez_certificate_expiry_timestamp_seconds", reading.CertificateExpiry.Unix(), "When the first signing certificate expires.")
	}
	return described
}

func gauge(name, help string, labels prometheus.Labels, value float64) prometheus.Metric {
	return prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
}
