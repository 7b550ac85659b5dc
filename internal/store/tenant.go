package store

import "strings"

// Environment is one of an account's two halves, which share nothing.
type Environment string

const (
	Test Environment = "test"
	Live Environment = "live"
)

// Tenant is one environment of one account.
type Tenant string

func TenantOf(account string, environment Environment) Tenant {
	return Tenant(string(environment) + "/" + account)
}

func (t Tenant) Environment() Environment {
	environment, _, _ := strings.Cut(string(t), "/")
	return Environment(environment)
}

func (t Tenant) Account() string {
	_, account, _ := strings.Cut(string(t), "/")
	return account
}

// Scope is what a caller can see: a tenant, or one company of it.
type Scope struct {
	Tenant    Tenant
	CompanyID string
}

// Sees reports whether the scope covers a company of its tenant. Only a whole
// tenant's scope covers the empty id, which stands for no company in particular.
func (s Scope) Sees(companyID string) bool { return s.CompanyID == "" || s.CompanyID == companyID }

// where starts a query's conditions with those that keep it within the scope.
func (s Scope) where(companyColumn string) *where {
	w := &where{}
	w.add("tenant = " + w.bind(s.Tenant))
	compare(w, companyColumn+" =", s.CompanyID)
	return w
}
