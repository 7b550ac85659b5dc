package issuing

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/view"
)

func TestRetryReplaysThoughItsDateHasGoneStale(t *testing.T) {
	// It is already the next day in UTC, and the last minute for a boleta of the 1st.
	now := time.Date(2027, time.March, 6, 23, 59, 0, 0, receipt.Lima).UTC()
	db, keyring, clock := storetest.Open(t, ""), secret.NewKeyring(), func() time.Time { return now }
	accounts := &account.Service{DB: db, Keyring: keyring, Now: clock}
	if _, err := accounts.SetUpIfEmpty(t.Context()); err != nil {
		t.Fatal(err)
	}
	service := &Service{DB: db, Accounts: accounts, View: view.Renderer{Keyring: keyring}, Rates: receipt.DefaultRates(), Now: clock}
	keeper := &idempotency.Keeper{DB: db, Keyring: keyring, TTL: 24 * time.Hour, Now: clock}
	caller := &store.APIKey{Scope: store.Scope{Tenant: store.TenantOf(account.DefaultAccount, store.Test)}, Dialect: store.Standard}
	post := func(key, date string) (jsontext.Value, error) {
		body := []byte(`{"type": "boleta", "issue_date": ` + date + `, "lines": [{"description": "Pan", "quantity": 1, "unit_price": 1}]}`)
		response, err := keeper.Do(t.Context(), idempotency.Request{Caller: caller, Key: key, Body: body}, func(claim *idempotency.Claim) (jsontext.Value, error) {
			sale, err := input.Decode[receipt.Sale](body)
			if err != nil {
				return nil, err
			}
			return service.Issue(claim, sale)
		})
		return response.Body, err
	}

	if undated, err := post("undated", "null"); !strings.Contains(string(undated), `"issue_date":"2027-03-06","issue_time":"23:59:00"`) {
		t.Errorf("an undated sale got %s, %v", undated, err)
	}
	first, err := post("dated", `"2027-03-01"`)
	if err != nil {
		t.Fatal(err)
	}
	now = now.Add(time.Minute)
	if _, err := post("new", `"2027-03-01"`); !fault.Is(err, fault.ValidationFailed) {
		t.Errorf("after midnight a new sale got %v", err)
	}
	if retry, err := post("dated", `"2027-03-01"`); !bytes.Equal(retry, first) {
		t.Errorf("after midnight the retry got %s, %v", retry, err)
	}
}
