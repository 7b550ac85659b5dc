package account

import (
	"context"

	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// DefaultAccount is the account that a new database starts with.
const DefaultAccount = "default"

var demoCompany = NewCompany{Issuer: receipt.Issuer{
	RUC: "20123456786", LegalName: "EMPRESA DE DEMOSTRACIÓN S.A.C.", TradeName: "Tienda Demo",
	Address: receipt.Address{Street: "Av. Ejemplo 123", Ubigeo: "150101", District: "Lima", Province: "Lima", Department: "Lima"},
}}

// SetUpIfEmpty gives a database that never had an API key a test key and a demo
// company. It returns the key, or nil if there was nothing to do.
func (s *Service) SetUpIfEmpty(ctx context.Context) (created *view.APIKey, err error) {
	if used, err := s.DB.Read(ctx).HasAPIKeys(); used || err != nil {
		return nil, err
	}
	tenant := store.TenantOf(DefaultAccount, store.Test)
	draft, err := s.draftCompany(tenant, input.Body[NewCompany]{Value: demoCompany})
	if err != nil {
		return nil, err
	}
	err = s.DB.Write(func(tx *store.Tx) error {
		if err := tx.LockInstallation(); err != nil {
			return err
		}
		if used, err := tx.HasAPIKeys(); used || err != nil {
			return err
		}
		key, err := s.AddKey(tx, tenant, input.Body[NewKey]{})
		if err != nil {
			return err
		}
		created = &key
		return s.addCompany(tx, draft)
	})
	return created, err
}
