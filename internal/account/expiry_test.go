package account

import (
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

func TestExpiryIsWarnedOfOnceThirtyDaysAhead(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		now := time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
		s, end := &Service{DB: db, Keyring: secret.NewKeyring(), Now: func() time.Time { return now }}, now.AddDate(10, 0, 0)
		if _, err := s.SetUpIfEmpty(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, step := range []struct{ daysLeft, warnings int }{{31, 0}, {30, 1}, {29, 1}, {-1, 1}} {
			now = end.AddDate(0, 0, -step.daysLeft)
			if err := s.WarnOfExpiry(t.Context()); err != nil {
				t.Fatal(err)
			}
			events, err := db.Read(t.Context()).Events(store.Scope{Tenant: store.TenantOf(DefaultAccount, store.Test)}, 0, 10)
			if len(events) != step.warnings || err != nil {
				t.Errorf("with %d days left there are %d events, %v", step.daysLeft, len(events), err)
			}
		}
	})
}

func TestTestCertificateNeverSignsLive(t *testing.T) {
	now := time.Date(2027, time.March, 1, 0, 0, 0, 0, receipt.Lima)
	certificate, err := sign.SelfSigned(demoCompany.RUC, demoCompany.LegalName, now)
	if err != nil {
		t.Fatal(err)
	}
	credentials := &Credentials{Certificate: certificate, Login: betaLogin}
	if inTest, live := credentials.Ready(store.Test, now), credentials.Ready(store.Live, now); inTest != nil || !fault.Is(live, fault.CompanyNotReady) {
		t.Errorf("test gives %v, and live %v", inTest, live)
	}
}
