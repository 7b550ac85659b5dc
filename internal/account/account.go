// Package account manages API keys, companies, series and credentials.
package account

import (
	"sync"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/netguard"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

// Service is the way to every account.
type Service struct {
	DB *store.DB
	// Keyring is needed for credentials and companies, not for API keys.
	Keyring *secret.Keyring
	// Guard judges an OSE's URL.
	Guard netguard.Guard
	Now   func() time.Time

	recentKeys  sync.Map // the key's hash → recentKey
	credentials sync.Map // the company's id → *Credentials
}

// Need is what an operation asks of an API key.
type Need struct {
	Write bool
	// WholeAccount refuses a key that is limited to one company.
	WholeAccount bool
	// Test refuses a live key.
	Test bool
}

// Authorize returns Forbidden if the caller's key falls short.
func (n Need) Authorize(caller *store.APIKey) error {
	switch {
	case n.Write && caller.ReadOnly:
		return fault.New(fault.Forbidden, "This API key is read-only. Use one that may write.")
	case n.WholeAccount && caller.CompanyID != "":
		return fault.New(fault.Forbidden, "This API key is limited to one company. Use one for the whole account.")
	case n.Test && caller.Tenant.Environment() != store.Test:
		return fault.New(fault.Forbidden, "This works only in the test environment. Use a uv_test_ key.")
	default:
		return nil
	}
}

// CompanyID returns the company that a request means: the one it names, or else
// the only one that the caller sees.
func CompanyID(q store.Queries, scope store.Scope, named string) (string, error) {
	if named != "" {
		return named, nil
	}
	id, err := q.SoleCompanyID(scope)
	if err == nil && id == "" {
		err = fault.Invalidf("/company_id", fault.Required,
			"Name the company, since this API key does not see exactly one. GET /v1/companies lists them, and POST creates one.")
	}
	return id, err
}
