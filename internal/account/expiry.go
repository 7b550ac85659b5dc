package account

import (
	"context"
	"fmt"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

const expiryNotice = 30 * 24 * time.Hour

// WarnOfExpiry gives attention to each company whose certificate is near its
// end, unless the company already needs a person for something else.
func (s *Service) WarnOfExpiry(ctx context.Context) error {
	now := s.Now()
	companies, err := s.DB.Read(ctx).UnwarnedCompanies(now.Add(expiryNotice))
	if err != nil {
		return err
	}
	for _, found := range companies {
		err := s.DB.Write(func(tx *store.Tx) error {
			company, err := tx.LockCompany(found.Scope(), found.ID)
			if err != nil || company.Attention != nil {
				return err
			}
			return tx.SaveCompanyAttention(company, expiryAttention(company, now), now)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// expiryAttention returns nil while the company's certificate has time left.
func expiryAttention(company *store.Company, now time.Time) *receipt.Attention {
	end := company.CertificateExpiresAt
	if end.IsZero() || end.After(now.Add(expiryNotice)) {
		return nil
	}
	return &receipt.Attention{Code: receipt.CertificateExpiring, Detail: fmt.Sprintf(
		"The certificate expires on %s, and after that the company cannot issue. Register a new one in SOL and upload it with POST /v1/credentials.",
		receipt.DateOf(end))}
}
