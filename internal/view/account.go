package view

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// Company is an issuer of documents.
type Company struct {
	ID          string            `json:"id"`
	Environment store.Environment `json:"environment" enum:"test,live"`
	receipt.Issuer
	BoletaDelivery       store.BoletaDelivery `json:"boleta_delivery" enum:"individual,summary"`
	HasLogo              bool                 `json:"has_logo"`
	CertificateExpiresAt *time.Time           `json:"certificate_expires_at"`
	Attention            *receipt.Attention   `json:"attention"`
	CreatedAt            time.Time            `json:"created_at"`
	UpdatedAt            time.Time            `json:"updated_at"`
}

func CompanyOf(c *store.Company) Company {
	return Company{
		ID: c.ID, Environment: c.Tenant.Environment(), Issuer: c.Issuer, BoletaDelivery: c.BoletaDelivery,
		HasLogo: c.LogoID != "", CertificateExpiresAt: orNull(instant(c.CertificateExpiresAt)), Attention: c.Attention,
		CreatedAt: instant(c.CreatedAt), UpdatedAt: instant(c.UpdatedAt),
	}
}

// Series is a run of numbers.
type Series struct {
	CompanyID string `json:"company_id"`
	receipt.Series
	NextNumber int64              `json:"next_number"`
	Paused     bool               `json:"paused"`
	Attention  *receipt.Attention `json:"attention" doc:"Why the series is paused."`
}

func SeriesOf(s *store.Series) Series {
	return Series{CompanyID: s.CompanyID, Series: s.Series, NextNumber: s.NextNumber, Paused: s.Pause != nil, Attention: s.Pause}
}

// APIKey describes a key.
type APIKey struct {
	ID          string            `json:"id"`
	Key         string            `json:"key,omitzero" doc:"The key itself, shown only when it is created."`
	Hint        string            `json:"hint" doc:"The key's last characters."`
	Environment store.Environment `json:"environment" enum:"test,live"`
	Dialect     store.Dialect     `json:"dialect" enum:"standard,alternate"`
	CompanyID   *string           `json:"company_id" doc:"The only company that the key sees."`
	ReadOnly    bool              `json:"read_only"`
	CreatedAt   time.Time         `json:"created_at"`
	RevokedAt   *time.Time        `json:"revoked_at"`
}

func APIKeyOf(k *store.APIKey) APIKey {
	return APIKey{
		ID: k.ID, Hint: k.Hint, Environment: k.Tenant.Environment(), Dialect: k.Dialect, CompanyID: orNull(k.CompanyID),
		ReadOnly: k.ReadOnly, CreatedAt: instant(k.CreatedAt), RevokedAt: orNull(instant(k.RevokedAt)),
	}
}

// Credentials describes a company's credentials without any secret.
type Credentials struct {
	ID              string     `json:"id"`
	CompanyID       string     `json:"company_id"`
	Subject         *string    `json:"subject" doc:"The certificate's holder."`
	ExpiresAt       *time.Time `json:"expires_at"`
	TestCertificate bool       `json:"test_certificate" doc:"Whether it is the self-signed one that a test company is born with."`
	SOLUser         string     `json:"sol_user,omitzero"`
	ClientID        string     `json:"client_id,omitzero"`
	OSEURL          string     `json:"ose_url,omitzero"`
	ProviderRUC     string     `json:"provider_ruc,omitzero"`
}
