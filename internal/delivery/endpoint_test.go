package delivery

import (
	"net/http"
	"slices"
	"testing"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

func TestNothingFallsThroughToAnotherService(t *testing.T) {
	plain, guarded := &http.Client{}, &http.Client{}
	whole, alone := simulator.URLsAt("https://whole.invalid"), sunat.URLs{Bill: "https://alone.invalid"}
	ose := sunat.URLs{Bill: "https://ose.invalid", Consult: "https://ose.invalid"}
	all := []sunat.Operation{sunat.GetStatusCDR, sunat.ConsultStatus, sunat.Validate}
	for name, c := range map[string]struct {
		environment store.Environment
		configured  sunat.URLs
		login       account.Login
		urls        sunat.URLs
		client      *http.Client
		lookups     []sunat.Operation
	}{
		"built in":          {store.Test, sunat.URLs{}, account.Login{}, simulator.URLs, nil, all},
		"beta":              {store.Test, alone, account.Login{ClientID: "id"}, alone, plain, nil},
		"live":              {store.Live, whole, account.Login{ClientID: "id"}, whole, plain, all},
		"without client_id": {store.Live, whole, account.Login{}, whole, plain, all[:2]},
		"live without URLs": {store.Live, sunat.URLs{}, account.Login{}, sunat.URLs{}, plain, nil},
		"OSE":               {store.Live, whole, account.Login{ClientID: "id", OSEURL: ose.Bill}, ose, guarded, all[:1]},
		"OSE in test":       {store.Test, sunat.URLs{}, account.Login{OSEURL: ose.Bill}, ose, guarded, all[:1]},
	} {
		endpoints := Endpoints{Test: c.configured, Live: c.configured, HTTP: plain, Guarded: guarded, Simulator: func(string) http.RoundTripper { return nil }}
		got := endpoints.channel(&store.Company{Tenant: store.TenantOf("default", c.environment)}, c.login)
		if got.URLs != c.urls || c.client != nil && got.HTTP != c.client || !slices.Equal(got.lookups, c.lookups) {
			t.Errorf("%s: asks %v at %+v, or through the wrong client", name, got.lookups, got.URLs)
		}
	}
}
