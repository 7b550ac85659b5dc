package store

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// OwnedSeries is a series with the tenant and the RUC of its company.
type OwnedSeries struct {
	Series
	Tenant Tenant
	RUC    string
}

// EverySeries lists the series of all tenants, for the operator.
func (q Queries) EverySeries() ([]*OwnedSeries, error) {
	return all(q, func(r row) (*OwnedSeries, error) {
		s := &OwnedSeries{}
		return s, r.Scan(append(s.fields(), &s.Tenant, &s.RUC)...)
	}, `SELECT `+seriesColumns+`, tenant, ruc FROM series JOIN companies ON id = company_id ORDER BY tenant, ruc, position`)
}

// NewestDocumentTime returns when the last document was issued, or zero.
func (q Queries) NewestDocumentTime() (time.Time, error) {
	return one(q, func(r row) (at time.Time, err error) {
		err = r.Scan(millis{&at})
		return at, err
	}, `SELECT created_at FROM documents ORDER BY id DESC LIMIT 1`)
}

// LockEveryCompany is LockCompany for all of them, and returns their ids.
func (tx *Tx) LockEveryCompany() ([]string, error) {
	return all(tx.Queries, scanValue[string], `SELECT id FROM companies ORDER BY id`+tx.rowLock())
}

// PauseLiveSeries stops every live series that is not already paused for another reason.
func (tx *Tx) PauseLiveSeries(why *receipt.Attention) error {
	return tx.send(`UPDATE series SET pause = $1 WHERE pause IS NULL
		AND company_id IN (SELECT id FROM companies WHERE tenant LIKE 'live/%')`, asJSON(&why))
}

// EndEverySession also ends the sign-in links, which a restore would make usable a second time.
func (tx *Tx) EndEverySession() error { return tx.send(`DELETE FROM sessions`) }

// DoubtUnsettled is for a locked company whose database was restored. Whatever
// was unsettled in the backup may have been sent since, and so may today's summary names.
func (tx *Tx) DoubtUnsettled(companyID string, now time.Time) error {
	tx.Signal(DocumentsDue)
	err := tx.send(`UPDATE documents SET doubt_since = COALESCE(doubt_since, created_at), lease_until = NULL, progress = NULL,
		holder_id = CASE WHEN queue = 'summarized' THEN holder_id END, next_attempt_at = $2,
		queue = CASE WHEN queue = 'summarized' THEN queue ELSE 'ask' END
		WHERE queue IS NOT NULL AND `+headKey+` BETWEEN $1 AND $3`, companyID, millis{&now}, lastKey(companyID))
	if err != nil {
		return err
	}
	err = tx.send(`UPDATE summaries SET doubt_since = COALESCE(doubt_since, created_at), lease_until = NULL, holder_id = NULL
		WHERE company_id = $1 AND queue IS NOT NULL`, companyID)
	if err != nil {
		return err
	}
	// Fewer summaries than seconds have passed today, and a second restore skips further still.
	today := receipt.DateOf(now)
	return tx.SkipSummaryNumbers(companyID, today, int(now.Sub(today.Start()).Seconds()))
}
