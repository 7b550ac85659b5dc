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
		return s, r.Scan(&s.CompanyID, &s.Type, &s.Name, &s.NextNumber, asJSON(&s.Establishment), asJSON(&s.Pause), &s.Tenant, &s.RUC)
	}, `SELECT company_id, type, name, next_number, establishment, pause, tenant, ruc
		FROM series JOIN companies ON id = company_id ORDER BY tenant, ruc, position`)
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
