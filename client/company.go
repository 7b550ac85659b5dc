package client

import (
	"context"
	"iter"
	"time"
)

// Company is an issuer of documents.
type Company struct {
	ID          string `json:"id"`
	Environment string `json:"environment"`
	Issuer
	BoletaDelivery       string     `json:"boleta_delivery"`
	HasLogo              bool       `json:"has_logo"`
	CertificateExpiresAt *time.Time `json:"certificate_expires_at"`
	Attention            *Attention `json:"attention"`
	CreatedAt            time.Time  `json:"created_at"`
	UpdatedAt            time.Time  `json:"updated_at"`
}

// Companies yields those that the API key sees, newest first.
func (c *Client) Companies(ctx context.Context) iter.Seq2[*Company, error] {
	return list[Company](ctx, c, "/v1/companies", Filter{})
}
