package idempotency

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

const ttl = time.Hour

// cluster is two nodes on one database and one clock. Its one change counts upwards.
type cluster struct {
	t           *testing.T
	now         time.Time
	here, there *Keeper
	changes     int
}

func onBothEngines(t *testing.T, test func(*testing.T, *cluster)) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		c, keyring := &cluster{t: t, now: time.UnixMilli(1_800_000_000_000)}, secret.NewKeyring()
		node := func() *Keeper {
			return &Keeper{DB: db, Keyring: keyring, TTL: ttl, Now: func() time.Time { return c.now }}
		}
		c.here, c.there = node(), node()
		test(t, c)
	})
}

func (c *cluster) count(claim *Claim) (jsontext.Value, error) {
	return Commit(claim, func(*store.Tx) (int, string, error) {
		c.changes++
		return c.changes, "", nil
	})
}

// expect sends a request, whose outcome must be a count, "replay" and a count, or a code.
func (c *cluster) expect(want string, node *Keeper, key, body string, change func(*Claim) (jsontext.Value, error)) {
	c.t.Helper()
	caller := &store.APIKey{Scope: store.Scope{Tenant: store.TenantOf("shop", store.Test)}, Dialect: store.Standard}
	response, err := node.Do(c.t.Context(), Request{Caller: caller, Key: key, Operation: "POST /count", Body: []byte(body), Status: 201}, change)
	got := string(response.Body)
	if err != nil {
		got = string(fault.From(err).Code)
	} else if response.Replayed {
		got = "replay " + got
	}
	if got != want {
		c.t.Errorf("key %q with body %q got %s (%v) and not %s", key, body, got, err, want)
	}
}

func (c *cluster) purge() {
	c.t.Helper()
	if err := c.here.Purge(c.t.Context()); err != nil {
		c.t.Fatal(err)
	}
}

func TestKeyIsNewAfterItsTTLWithOrWithoutThePurge(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *cluster) {
		for _, purge := range []func(){func() {}, c.purge} {
			c.changes = 0
			// The time counts from the answer, not from the request.
			c.expect("1", c.here, "k", "a", func(claim *Claim) (jsontext.Value, error) {
				c.now = c.now.Add(time.Minute)
				return c.count(claim)
			})
			c.now = c.now.Add(ttl - time.Millisecond)
			purge()
			c.expect("replay 1", c.there, "k", "a", c.count)
			c.expect("idempotency_key_reused", c.there, "k", "b", c.count)
			c.now = c.now.Add(time.Millisecond)
			purge()
			c.expect("2", c.there, "k", "b", c.count)
			c.expect("replay 2", c.here, "k", "b", c.count)
			c.now = c.now.Add(ttl)
		}
	})
}

func TestPurgeGoesOnPastOneBatch(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *cluster) {
		var keys []store.KeyHash
		storetest.Write(t, c.here.DB, func(tx *store.Tx) (err error) {
			for i := range 401 { // two batches of store.Sweep, and one more
				var key store.KeyHash
				copy(key[:], fmt.Sprint(i))
				keys = append(keys, key)
				err = errors.Join(err, tx.AddResponse(&store.Response{Key: key, Fingerprint: key[:], SealedBody: key[:], ExpiresAt: c.now}))
			}
			return err
		})
		c.purge()
		if left, err := c.here.DB.Read(t.Context()).Responses(keys...); len(left) > 0 || err != nil {
			t.Errorf("%d are left, %v", len(left), err)
		}
	})
}

// Another node answers the key after this one has looked for it, and before this one commits or refuses.
func TestAnswerFromAnotherNodeOutranksOurOwn(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *cluster) {
		refuse := func(*Claim) (jsontext.Value, error) { return nil, fault.New(fault.ValidationFailed, "Too late.") }
		for i, late := range []struct {
			body, want string
			change     func(*Claim) (jsontext.Value, error)
		}{
			{"a", "replay 1", c.count}, {"a", "replay 2", refuse}, {"b", "idempotency_key_reused", c.count}, {"b", "idempotency_key_reused", refuse},
		} {
			key := fmt.Sprint(i + 1)
			c.expect(late.want, c.here, key, late.body, func(claim *Claim) (jsontext.Value, error) {
				c.expect(key, c.there, key, "a", c.count)
				return late.change(claim)
			})
		}
	})
}

func TestKeyIsFreeAfterAnyFailure(t *testing.T) {
	onBothEngines(t, func(t *testing.T, c *cluster) {
		c.expect("internal_error", c.here, "k", "a", func(claim *Claim) (jsontext.Value, error) {
			return Commit(claim, func(*store.Tx) (int, string, error) { panic("in the transaction") })
		})
		func() {
			defer func() { _ = recover() }()
			c.expect("nothing", c.here, "k", "a", func(*Claim) (jsontext.Value, error) { panic("before the transaction") })
		}()
		c.expect("1", c.here, "k", "b", c.count)

		// A failure may also have committed, and then the same bytes find out.
		c.expect("database_unavailable", c.here, "lost", "a", func(claim *Claim) (jsontext.Value, error) {
			_, err := c.count(claim)
			return nil, errors.Join(err, fault.New(fault.DatabaseUnavailable, "The commit's reply was lost."))
		})
		c.expect("replay 2", c.here, "lost", "a", c.count)
	})
}
