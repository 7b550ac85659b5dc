package store

import (
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

// BoletaDelivery says how a company's boletas reach SUNAT.
type BoletaDelivery string

const (
	Individually BoletaDelivery = "individual"
	BySummary    BoletaDelivery = "summary"
)

// Company is an issuer within a tenant.
type Company struct {
	ID             string
	Tenant         Tenant
	Issuer         receipt.Issuer
	BoletaDelivery BoletaDelivery
	LogoID         string
	// CredentialsID changes with every upload, and is empty before the first.
	CredentialsID        string
	CertificateExpiresAt time.Time
	Attention            *receipt.Attention
	CreatedAt            time.Time
	UpdatedAt            time.Time
}

// Scope covers this company alone.
func (c *Company) Scope() Scope { return Scope{c.Tenant, c.ID} }

const selectCompanies = `SELECT id, tenant, issuer, boleta_delivery, logo_id, credentials_id, certificate_expires_at,
	attention, created_at, updated_at FROM companies`

func scanCompany(r row) (*Company, error) {
	c := &Company{}
	return c, r.Scan(&c.ID, &c.Tenant, asJSON(&c.Issuer), &c.BoletaDelivery, optional{&c.LogoID}, optional{&c.CredentialsID},
		millis{&c.CertificateExpiresAt}, asJSON(&c.Attention), millis{&c.CreatedAt}, millis{&c.UpdatedAt})
}

// Company returns a company within the scope, or NotFound.
func (q Queries) Company(scope Scope, id string) (*Company, error) {
	return visible(scope)(q.AnyCompany(id))
}

// AnyCompany returns a company of any tenant, or nil. It is for workers, which act for no caller.
func (q Queries) AnyCompany(id string) (*Company, error) {
	return one(q, scanCompany, selectCompanies+` WHERE id = $1`, id)
}

// LockCompany is Company, and also keeps every other writer away from the
// company's series and documents.
func (tx *Tx) LockCompany(scope Scope, id string) (*Company, error) {
	return visible(scope)(one(tx.Queries, scanCompany, selectCompanies+` WHERE id = $1 AND tenant = $2`+tx.rowLock(), id, scope.Tenant))
}

// LockCompanies locks those that exist of at least one, always in the order of their ids.
func (tx *Tx) LockCompanies(companies []Scope) ([]*Company, error) {
	w, ids, owned := &where{}, make([]string, len(companies)), make([]string, len(companies))
	for i, company := range companies {
		ids[i], owned[i] = company.CompanyID, company.CompanyID+" "+string(company.Tenant)
	}
	among(w, "id", ids)
	among(w, "id || ' ' || tenant", owned) // so that nobody can hold up another tenant's company
	return all(tx.Queries, scanCompany, selectCompanies+w.String()+` ORDER BY id`+tx.rowLock(), w.args...)
}

func visible(scope Scope) func(*Company, error) (*Company, error) {
	return func(c *Company, err error) (*Company, error) {
		if err == nil && (c == nil || c.Tenant != scope.Tenant || !scope.Sees(c.ID)) {
			return nil, fault.Missing("company")
		}
		return c, err
	}
}

// UnwarnedCompanies lists those of any tenant that have no attention though
// their certificate expires by a time.
func (q Queries) UnwarnedCompanies(by time.Time) ([]*Company, error) {
	return all(q, scanCompany, selectCompanies+` WHERE certificate_expires_at <= $1 AND attention IS NULL`, millis{&by})
}

// Companies lists those within the scope.
func (q Queries) Companies(scope Scope, page Page) ([]*Company, error) {
	w := scope.where("id")
	return all(q, scanCompany, selectCompanies+w.page("id", page), w.args...)
}

// CompaniesWithCredentials lists those within the scope that have any, or only the one with an id.
func (q Queries) CompaniesWithCredentials(scope Scope, id string, page Page) ([]*Company, error) {
	w := scope.where("id")
	compare(w, "id =", id)
	w.add("credentials_id IS NOT NULL")
	return all(q, scanCompany, selectCompanies+w.page("id", page), w.args...)
}

// SoleCompanyID returns the id of the only company within the scope, or "" if
// there are none or several.
func (q Queries) SoleCompanyID(scope Scope) (string, error) {
	if scope.CompanyID != "" {
		return scope.CompanyID, nil
	}
	ids, err := all(q, scanValue[string], `SELECT id FROM companies WHERE tenant = $1 LIMIT 2`, scope.Tenant)
	if len(ids) != 1 {
		return "", err
	}
	return ids[0], err
}

// AddCompany reports false if the tenant already has that RUC.
func (tx *Tx) AddCompany(c *Company) (bool, error) {
	added, err := tx.exec(`INSERT INTO companies (id, tenant, ruc, issuer, boleta_delivery, created_at, updated_at)
		VALUES ($1, $2, $3, $4, $5, $6, $6) ON CONFLICT DO NOTHING`,
		c.ID, c.Tenant, c.Issuer.RUC, asJSON(&c.Issuer), c.BoletaDelivery, millis{&c.CreatedAt})
	return added == 1, err
}

// SaveCompany writes a company that the transaction has locked.
func (tx *Tx) SaveCompany(c *Company) error {
	return tx.send(`UPDATE companies SET issuer = $2, boleta_delivery = $3, credentials_id = $4,
		certificate_expires_at = $5, attention = $6, updated_at = $7, logo_id = $8 WHERE id = $1`,
		c.ID, asJSON(&c.Issuer), c.BoletaDelivery, optional{&c.CredentialsID},
		millis{&c.CertificateExpiresAt}, asJSON(&c.Attention), millis{&c.UpdatedAt}, optional{&c.LogoID})
}

// SealedCredentials returns a company's credentials, or nil.
func (q Queries) SealedCredentials(companyID string) ([]byte, error) {
	return one(q, scanValue[[]byte], `SELECT sealed FROM credentials WHERE company_id = $1`, companyID)
}

// SaveCredentials replaces a company's credentials, which may let held documents go.
func (tx *Tx) SaveCredentials(companyID string, sealed []byte) error {
	tx.Signal(DocumentsDue)
	return tx.send(`INSERT INTO credentials (company_id, sealed) VALUES ($1, $2)
		ON CONFLICT (company_id) DO UPDATE SET sealed = excluded.sealed`, companyID, sealed)
}

// Logo returns a logo's image, or nil for the empty id.
func (q Queries) Logo(id string) ([]byte, error) {
	if id == "" {
		return nil, nil
	}
	return one(q, scanValue[[]byte], `SELECT image FROM logos WHERE id = $1`, id)
}

func (tx *Tx) AddLogo(id string, image []byte) error {
	return tx.send(`INSERT INTO logos (id, image) VALUES ($1, $2)`, id, image)
}

// SaveCompanyAttention sets or clears what a locked company needs of a person,
// with an event if that is news.
func (tx *Tx) SaveCompanyAttention(c *Company, attention *receipt.Attention, now time.Time) error {
	news := attention.NewSince(c.Attention)
	c.Attention, c.UpdatedAt = attention, now
	if news {
		tx.addEvent(&Event{Scope: c.Scope(), Type: receipt.CompanyAttention, Attention: attention, CreatedAt: now})
	}
	return tx.SaveCompany(c)
}
