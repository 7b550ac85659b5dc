package store

import "time"

// HoldCause is why a company's queue is held.
type HoldCause string

const (
	// Outage and LoginRefused let one call at a time through, to probe.
	Outage       HoldCause = "outage"
	LoginRefused HoldCause = "credentials_refused"
	// Unfit lets nothing be sent, since each try could spend a number.
	Unfit HoldCause = "issuer_unfit"
)

// Hold is what keeps a company's queue waiting. The zero value holds nothing.
type Hold struct {
	Cause HoldCause
	// CredentialsID names the credentials that met the trouble. An upload ends the hold.
	CredentialsID string
	// Failures counts failed probes or, without a Cause, the files that failed in a row.
	Failures int
	ProbeAt  time.Time
}

const selectHolds = `SELECT cause, holds.credentials_id, failures, probe_at`

func (h *Hold) fields() []any {
	return []any{optional{(*string)(&h.Cause)}, &h.CredentialsID, &h.Failures, millis{&h.ProbeAt}}
}

func (q Queries) Hold(companyID string) (Hold, error) {
	return one(q, func(r row) (h Hold, err error) {
		err = r.Scan(h.fields()...)
		return h, err
	}, selectHolds+` FROM holds WHERE company_id = $1`, companyID)
}

// HeldCompany is a company whose queue is held.
type HeldCompany struct {
	Scope
	Hold
	// Outdated says that credentials were uploaded since.
	Outdated bool
}

func (q Queries) HeldCompanies() ([]HeldCompany, error) {
	return all(q, func(r row) (c HeldCompany, err error) {
		err = r.Scan(append(c.fields(), &c.Tenant, &c.CompanyID, &c.Outdated)...)
		return c, err
	}, selectHolds+`, tenant, company_id, holds.credentials_id <> companies.credentials_id
		FROM holds CROSS JOIN companies WHERE companies.id = company_id AND cause IS NOT NULL`)
}

// SaveHold replaces the hold of a locked company.
func (tx *Tx) SaveHold(companyID string, h Hold) error {
	if h == (Hold{}) {
		return tx.send(`DELETE FROM holds WHERE company_id = $1`, companyID)
	}
	return tx.send(`INSERT INTO holds (company_id, cause, credentials_id, failures, probe_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (company_id) DO UPDATE SET cause = excluded.cause, credentials_id = excluded.credentials_id,
		failures = excluded.failures, probe_at = excluded.probe_at`,
		companyID, optional{(*string)(&h.Cause)}, h.CredentialsID, h.Failures, millis{&h.ProbeAt})
}
