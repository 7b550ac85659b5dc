package webhook

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/netguard"
	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/view"
)

const day = 24 * time.Hour

// rig is a queue on a clock of its own, with one company and one endpoint.
type rig struct {
	*Queue
	t       *testing.T
	now     time.Time
	company *store.Company
	hook    *store.Webhook
	calls   atomic.Int32
	// refused is the id of the event that the endpoint refuses. The empty one refuses all.
	refused atomic.Pointer[string]
}

func onRigs(t *testing.T, test func(r *rig)) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		r := &rig{t: t, now: time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)}
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			r.calls.Add(1)
			if refused := r.refused.Load(); refused != nil && strings.HasPrefix(request.Header.Get("webhook-id"), *refused) {
				w.WriteHeader(http.StatusInternalServerError)
			}
		}))
		t.Cleanup(endpoint.Close)
		r.Queue = &Queue{
			DB: db, View: view.Renderer{Keyring: secret.NewKeyring()}, Timeout: 15 * time.Second, Metrics: metrics.New(),
			Client:  netguard.Guard{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}.Client(),
			Backoff: outbox.Backoff{Min: time.Second, Max: time.Hour}, Now: func() time.Time { return r.now },
		}
		r.company = &store.Company{ID: store.NewID("com"), Tenant: "test/default", CreatedAt: r.now}
		r.hook = &store.Webhook{ID: store.NewID("whk"), Scope: r.company.Scope(), URL: endpoint.URL, CreatedAt: r.now}
		sealSecrets(r.View.Keyring, r.hook, newSecret())
		storetest.Write(t, db, func(tx *store.Tx) error {
			_, err := tx.AddCompany(r.company)
			r.must(err)
			return tx.AddWebhook(r.hook)
		})
		test(r)
	})
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Error(err)
	}
}

func (r *rig) happen(events int) {
	storetest.Write(r.t, r.DB, func(tx *store.Tx) error {
		for range events {
			r.company.Attention = nil
			r.must(tx.SaveCompanyAttention(r.company, &receipt.Attention{Code: receipt.CertificateExpiring}, r.now))
		}
		return nil
	})
}

// after moves the clock, does all that is then due, and returns how many calls that took.
func (r *rig) after(wait time.Duration) int {
	r.now = r.now.Add(wait)
	r.must(r.Tidy(r.t.Context()))
	for loop := r.Loop(); ; {
		ran, err := loop.Step(r.t.Context())
		if r.must(err); ran == 0 {
			return int(r.calls.Swap(0))
		}
	}
}

func (r *rig) expect(status store.NoticeStatus, count int) []*store.WebhookDelivery {
	r.t.Helper()
	found, err := r.DB.Read(r.t.Context()).WebhookDeliveries(r.hook, status, store.Page{Limit: 1000})
	if err != nil || len(found) != count {
		r.t.Fatalf("%d deliveries are %q and not %d (%v)", len(found), status, count, err)
	}
	return found
}

func (r *rig) expectCalls(wait time.Duration, want int) {
	r.t.Helper()
	if got := r.after(wait); got != want {
		r.t.Fatalf("%v later came %d calls and not %d", wait, got, want)
	}
}

func TestRetriesLastThreeDaysAndTheLogThirty(t *testing.T) {
	onRigs(t, func(r *rig) {
		r.refused.Store(new(""))
		r.happen(1)
		r.expectCalls(0, 1)
		r.expectCalls(time.Second-time.Millisecond, 0)
		for range 11 {
			r.expectCalls(6*time.Hour, 1)
		}
		r.expect(store.NoticePending, 1)
		r.expectCalls(6*time.Hour, 1)
		if d := r.expect(store.NoticeFailed, 1)[0]; d.Attempts != 13 || len(d.Log) != loggedAttempts || !d.Log[0].At.Equal(r.now) {
			r.t.Errorf("%d attempts left the log %v", d.Attempts, d.Log)
		}
		r.expectCalls(29*day, 0)
		r.expect("", 1)
		r.expectCalls(day, 0)
		r.expect("", 0)
	})
}

func TestDeadEndpointIsProbedAndThenDrained(t *testing.T) {
	onRigs(t, func(r *rig) {
		r.refused.Store(new(""))
		r.happen(40)
		r.expectCalls(0, r.Loop().PerLane)
		r.expectCalls(time.Second, 1)
		r.expectCalls(0, 0)
		for range 15 {
			r.expectCalls(time.Hour, 1)
		}
		r.expectCalls(time.Minute, 0)
		r.refused.Store(nil)
		r.expectCalls(time.Hour, 40)
		r.expect(store.NoticeDelivered, 40)
	})
}

func TestBacklogOfDeadEndpointIsGivenUpAndPurged(t *testing.T) {
	onRigs(t, func(r *rig) {
		const moreThanOneBatch = 230
		r.refused.Store(new(""))
		r.happen(moreThanOneBatch)
		r.after(0)
		r.expectCalls(3*day, 0)
		r.expect(store.NoticeFailed, moreThanOneBatch)
		r.happen(2)
		storetest.Write(r.t, r.DB, func(tx *store.Tx) error { return tx.DeleteWebhook(r.hook.ID) })
		r.expectCalls(day, 0)
		r.expectCalls(29*day, 0)
		r.expect("", 0)
	})
}

func TestOneRefusedEventHoldsUpNoOther(t *testing.T) {
	onRigs(t, func(r *rig) {
		r.happen(1)
		r.refused.Store(&r.expect(store.NoticePending, 1)[0].EventID)
		for range 2 * downAfter {
			r.expectCalls(time.Hour, 1)
		}
		r.happen(3)
		r.expectCalls(0, 3)
		r.expect(store.NoticeDelivered, 3)
	})
}

func TestWorkOfDeadProcessIsTakenOver(t *testing.T) {
	onRigs(t, func(r *rig) {
		r.happen(1)
		// No worker ran for longer than a delivery's patience, which must not cost it its attempt.
		r.now = r.now.Add(4 * day)
		late, err := r.Claim(r.t.Context(), r.hook.ID, 1)
		r.must(err)
		r.expectCalls(2*r.Timeout-time.Second, 0)
		r.expectCalls(time.Second, 1)
		r.refused.Store(new(""))
		r.must(late[0](r.t.Context()))
		r.expect(store.NoticeDelivered, 1)
	})
}
