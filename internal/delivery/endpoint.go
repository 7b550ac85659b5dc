package delivery

import (
	"net/http"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// Endpoints say where each environment's calls go. A service without a URL is never asked.
type Endpoints struct {
	// Test has no Bill where the built-in simulator answers.
	Test, Live sunat.URLs
	// Simulator reaches the built-in simulator's register of a tenant.
	Simulator func(scope string) http.RoundTripper
	// HTTP reaches the operator's URLs, and Guarded those that callers gave.
	HTTP, Guarded *http.Client
	Tokens        *sunat.Tokens
}

// channel is one company's way to SUNAT.
type channel struct {
	sunat.Client
	// lookups are the questions that can be asked through it, best first.
	lookups []sunat.Operation
}

func (e Endpoints) channel(company *store.Company, login account.Login) channel {
	c := channel{Client: sunat.Client{HTTP: e.HTTP, Tokens: e.Tokens, Login: sunat.Login{
		Username: login.Username(company.Issuer.RUC), Password: login.SOLPassword, ClientID: login.ClientID, ClientSecret: login.ClientSecret,
	}}}
	switch {
	case login.OSEURL != "":
		// An OSE serves getStatusCdr beside sendBill. SUNAT's own services learn from it late, so their "absent" would mislead.
		c.HTTP, c.URLs = e.Guarded, sunat.URLs{Bill: login.OSEURL, Consult: login.OSEURL}
		c.lookups = []sunat.Operation{sunat.GetStatusCDR}
		return c
	case company.Tenant.Environment() == store.Live:
		c.URLs = e.Live
	case e.Test.Bill != "":
		c.URLs = e.Test
	default:
		c.HTTP, c.URLs = &http.Client{Transport: e.Simulator(string(company.Tenant))}, simulator.URLs
		c.lookups = []sunat.Operation{sunat.GetStatusCDR, sunat.ConsultStatus, sunat.Validate}
		return c
	}
	if c.URLs.Consult != "" {
		c.lookups = []sunat.Operation{sunat.GetStatusCDR, sunat.ConsultStatus}
	}
	if c.URLs.Validity != "" && c.URLs.Token != "" && login.ClientID != "" {
		c.lookups = append(c.lookups, sunat.Validate)
	}
	return c
}
