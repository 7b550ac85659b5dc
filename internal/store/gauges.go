package store

import "time"

// Gauges are how one environment stands, over all accounts.
type Gauges struct {
	// Unsettled counts documents that are pending or cancelling.
	Unsettled, NeedAttention, HeldCompanies, PausedSeries, WebhookBacklog, MailBacklog int64
	// WaitingSince is when the longest wait for SUNAT began. It is zero if nothing waits.
	WaitingSince time.Time
	// CertificateExpiry is the earliest, or zero if there is no certificate.
	CertificateExpiry time.Time
}

// Gauges costs time in proportion to the backlogs and the companies, not to the documents ever issued.
func (q Queries) Gauges(environment Environment) (Gauges, error) {
	return one(q, func(r row) (g Gauges, err error) {
		err = r.Scan(&g.Unsettled, millis{&g.WaitingSince}, &g.NeedAttention, &g.HeldCompanies, &g.PausedSeries,
			&g.WebhookBacklog, &g.MailBacklog, millis{&g.CertificateExpiry})
		return g, err
	}, `WITH ours AS (SELECT id, certificate_expires_at FROM companies WHERE tenant LIKE $1),
		queues AS (SELECT count(*) AS waiting, min(id) AS first_id FROM documents WHERE queue IS NOT NULL GROUP BY `+headKey+`)
		SELECT CAST(coalesce(sum(waiting), 0) AS BIGINT),
			min((SELECT CASE WHEN status = 'cancelling' AND queue <> 'send' THEN updated_at ELSE created_at END FROM documents WHERE id = first_id)),
			(SELECT count(*) FROM documents WHERE attention IS NOT NULL AND tenant LIKE $1 AND queue || '' <> ''),
			(SELECT count(*) FROM holds WHERE cause IS NOT NULL AND company_id IN (SELECT id FROM ours)),
			(SELECT count(*) FROM series WHERE pause IS NOT NULL AND company_id IN (SELECT id FROM ours)),
			(SELECT count(*) FROM webhook_deliveries WHERE next_attempt_at IS NOT NULL AND webhook_id IN (SELECT id FROM webhooks WHERE tenant LIKE $1)),
			(SELECT count(*) FROM mails WHERE next_attempt_at IS NOT NULL AND (SELECT tenant FROM documents WHERE id = document_id) LIKE $1),
			(SELECT min(certificate_expires_at) FROM ours)
		FROM queues WHERE (SELECT tenant FROM documents WHERE id = first_id) LIKE $1`, string(environment)+"/%")
}
