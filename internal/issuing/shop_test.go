package issuing

import (
	"testing"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/view"
)

// shop is the demo company, on a clock that the test moves.
type shop struct {
	*Service
	now       time.Time
	caller    *store.APIKey
	companyID string
}

func openShop(t *testing.T, now time.Time) *shop {
	s := &shop{now: now, caller: &store.APIKey{Scope: store.Scope{Tenant: store.TenantOf(account.DefaultAccount, store.Test)}, Dialect: store.Standard}}
	db, keyring, clock := storetest.Open(t, ""), secret.NewKeyring(), func() time.Time { return s.now }
	s.Service = &Service{
		DB: db, Accounts: &account.Service{DB: db, Keyring: keyring, Now: clock},
		View: view.Renderer{Keyring: keyring}, Rates: receipt.DefaultRates(), Now: clock, Cores: 4,
	}
	_, err := s.Accounts.SetUpIfEmpty(t.Context())
	if err == nil {
		s.companyID, err = db.Read(t.Context()).SoleCompanyID(s.caller.Scope)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}
