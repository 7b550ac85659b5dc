// Package idempotency makes a request take effect once, however often it is sent.
//
// The answer is stored in the same transaction as the change, so no crash can
// part them. "In progress" is never stored: it lives in this process's memory
// and in a lock that ends with the transaction, so no crash can leave it behind.
package idempotency

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

// Keeper keeps the first answer to each key.
type Keeper struct {
	DB      *store.DB
	Keyring *secret.Keyring
	// TTL is how long an answer is kept.
	TTL time.Duration
	Now func() time.Time

	inProgress sync.Map
}

// Request is one try at a change.
type Request struct {
	Caller *store.APIKey
	// Key is empty if the caller sent none, and then nothing is kept.
	Key string
	// Operation is the method and the path.
	Operation string
	Body      []byte
	// Status is that of a first answer.
	Status int
}

// Response is a request's answer.
type Response struct {
	Status   int
	Body     jsontext.Value
	Replayed bool
}

// Do answers a request from what is stored or else by calling change, which must
// commit through the claim and return the body that it committed.
func (k *Keeper) Do(ctx context.Context, request Request, change func(*Claim) (jsontext.Value, error)) (Response, error) {
	claim := &Claim{Caller: request.Caller, keeper: k, status: request.Status, keyed: request.Key != ""}
	if claim.keyed {
		claim.key = sha256.Sum256([]byte(string(request.Caller.Tenant) + "\n" + request.Key))
		claim.fingerprint = k.Keyring.Fingerprint("request "+request.Operation, request.Body)
	}
	body, err := k.run(k.DB.Read(ctx), claim, change)
	if replay, ok := errors.AsType[answered](err); ok {
		return claim.replay(replay.Response)
	}
	return Response{Status: request.Status, Body: body}, err
}

func (k *Keeper) run(q store.Queries, claim *Claim, change func(*Claim) (jsontext.Value, error)) (jsontext.Value, error) {
	if !claim.keyed {
		return change(claim)
	}
	stored, err := q.Responses(claim.key)
	if err != nil {
		return nil, err
	}
	if err := claim.against(stored[claim.key]); err != nil {
		return nil, err
	}
	if _, running := k.inProgress.LoadOrStore(claim.key, struct{}{}); running {
		return nil, errInProgress()
	}
	defer k.inProgress.Delete(claim.key)

	body, err := change(claim)
	if err != nil && !claim.rechecked && fault.From(err).Status() < http.StatusInternalServerError {
		// The key's state outranks a refusal, and may have changed since we looked.
		if stop := claim.recheck(q); stop != nil {
			return nil, stop
		}
	}
	return body, err
}

// Purge deletes expired answers in small batches until none is left.
func (k *Keeper) Purge(ctx context.Context) error {
	return k.DB.Sweep(ctx, k.Now(), (*store.Tx).PurgeResponses)
}
