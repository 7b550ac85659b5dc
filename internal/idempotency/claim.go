package idempotency

import (
	"cmp"
	"crypto/hmac"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/store"
)

// Claim is one request's right to make its change.
type Claim struct {
	Caller *store.APIKey

	keeper      *Keeper
	status      int
	keyed       bool
	key         store.KeyHash
	fingerprint []byte
	// expired says that the key still has an old answer, which must make room.
	expired   bool
	rechecked bool
}

// answered stops a request whose answer is already stored. Do turns it into the replay.
type answered struct{ *store.Response }

func (answered) Error() string { return "the request already has its answer" }

// Commit runs change and stores its answer in one transaction. change returns
// the answer and the company that it is about, or "" if it is about none.
func Commit[T any](claim *Claim, change func(*store.Tx) (answer T, companyID string, err error)) (body jsontext.Value, err error) {
	err = claim.keeper.DB.Write(func(tx *store.Tx) error {
		if err := claim.recheck(tx.Queries); err != nil {
			return err
		}
		answer, companyID, err := change(tx)
		if err != nil {
			return err
		}
		if body, err = json.Marshal(answer); err != nil {
			return err
		}
		return claim.Save(tx, companyID, body)
	})
	return body, err
}

// Recheck begins a transaction that serves several claims, each of which must
// end with Save. It returns, for each claim, why it must not go on, or nil.
func Recheck(q store.Queries, claims []*Claim) ([]error, error) {
	stops := make([]error, len(claims))
	var keys []store.KeyHash
	for _, claim := range claims {
		if claim.keyed {
			keys = append(keys, claim.key)
		}
	}
	if len(keys) == 0 {
		return stops, nil
	}
	busy, err := q.TryLockKeys(keys...)
	if err != nil {
		return nil, err
	}
	// Read after locking, to see what the lock's last holder committed.
	stored, err := q.Responses(keys...)
	if err != nil {
		return nil, err
	}
	for i, claim := range claims {
		claim.rechecked = true
		if stops[i] = claim.against(stored[claim.key]); stops[i] == nil && busy[claim.key] {
			stops[i] = errInProgress()
		}
	}
	return stops, nil
}

func (c *Claim) recheck(q store.Queries) error {
	stops, err := Recheck(q, []*Claim{c})
	if err != nil {
		return err
	}
	return stops[0]
}

// against returns nil if what is stored under the key leaves it free.
func (c *Claim) against(stored *store.Response) error {
	c.expired = stored != nil && !c.keeper.Now().Before(stored.ExpiresAt)
	switch {
	case stored == nil || c.expired:
		return nil
	case hmac.Equal(stored.Fingerprint, c.fingerprint) && c.Caller.Sees(stored.CompanyID):
		return answered{stored}
	default:
		return dialects[c.Caller.Dialect].errReused()
	}
}

// Save stores the answer, encrypted because it may hold a secret.
func (c *Claim) Save(tx *store.Tx, companyID string, body jsontext.Value) error {
	if !c.keyed {
		return nil
	}
	now := c.keeper.Now()
	if c.expired {
		if err := tx.DropExpiredResponse(c.key, now); err != nil {
			return err
		}
	}
	return tx.AddResponse(&store.Response{
		Key: c.key, Fingerprint: c.fingerprint, CompanyID: companyID, Status: c.status,
		ExpiresAt: now.Add(c.keeper.TTL), SealedBody: c.keeper.Keyring.Seal(store.Pack(body), c.row()),
	})
}

func (c *Claim) replay(stored *store.Response) (Response, error) {
	packed, err := c.keeper.Keyring.Open(stored.SealedBody, c.row())
	if err != nil {
		return Response{}, err
	}
	body, err := store.Packed(packed).Unpack()
	return Response{Status: cmp.Or(dialects[c.Caller.Dialect].replayStatus, stored.Status), Body: body, Replayed: true}, err
}

func (c *Claim) row() string { return "responses/" + string(c.key[:]) }
