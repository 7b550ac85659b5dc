package issuing

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
)

func TestRetryReplaysThoughItsDateHasGoneStale(t *testing.T) {
	// It is already the next day in UTC, and the last minute for a boleta of the 1st.
	s := openShop(t, time.Date(2027, time.March, 6, 23, 59, 0, 0, receipt.Lima).UTC())
	keeper := &idempotency.Keeper{DB: s.DB, Keyring: s.Accounts.Keyring, TTL: 24 * time.Hour, Now: s.Now}
	post := func(key, date string) (jsontext.Value, error) {
		body := []byte(`{"type": "boleta", "issue_date": ` + date + `, "lines": [{"description": "Pan", "quantity": 1, "unit_price": 1}]}`)
		response, err := keeper.Do(t.Context(), idempotency.Request{Caller: s.caller, Key: key, Body: body}, func(claim *idempotency.Claim) (jsontext.Value, error) {
			sale, err := input.Decode[receipt.Sale](body)
			if err != nil {
				return nil, err
			}
			return s.Issue(claim, sale)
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
	s.now = s.now.Add(time.Minute)
	if _, err := post("new", `"2027-03-01"`); !fault.Is(err, fault.ValidationFailed) {
		t.Errorf("after midnight a new sale got %v", err)
	}
	if retry, err := post("dated", `"2027-03-01"`); !bytes.Equal(retry, first) {
		t.Errorf("after midnight the retry got %s, %v", retry, err)
	}
}
