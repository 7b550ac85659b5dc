package web

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/store"
)

const (
	// keyField holds a form's Idempotency-Key, made when the form is first shown.
	keyField = "once"
	// A second click waits this long for the first to finish, looking this often.
	firstClickWait = 20 * time.Second
	firstClickPoll = 25 * time.Millisecond
)

type change func(*idempotency.Claim) (jsontext.Value, error)

// answer is a service's, from now or from the first time that the form was sent.
type answer[T any] struct {
	value    T
	replayed bool
}

// once makes a form's change, however often the form is sent.
func once[T any](v *visit, run change) (got answer[T], err error) {
	key, err := idempotency.ParseKey(store.Alternate, v.Form.values[keyField], true)
	if err != nil {
		return got, err
	}
	request := idempotency.Request{
		Caller: v.Caller, Key: "panel " + key, Operation: "POST " + v.request.URL.RequestURI(), Body: v.Form.sent, Status: http.StatusOK,
	}
	ctx, giveUp := v.request.Context(), time.After(firstClickWait)
	for {
		response, err := v.Keeper.Do(ctx, request, run)
		if err == nil {
			got.replayed = response.Replayed
			err = json.Unmarshal(response.Body, &got.value)
		}
		if !fault.Is(err, fault.KeyInProgress) {
			return got, err
		}
		select {
		case <-time.After(firstClickPoll):
		case <-giveUp:
			return got, err
		case <-ctx.Done():
			return got, ctx.Err()
		}
	}
}

// isReuse reports whether a form that was already sent came again with other values, in either dialect's words.
func isReuse(err error) bool {
	return fault.Is(err, fault.KeyReused) || fault.Is(err, fault.KeyConflict)
}

// keyAfter is the key with which a spent form may be sent as a new operation. Were it random,
// going back to the warning and insisting again would make that operation twice.
func keyAfter(spent string) string {
	sum := sha256.Sum256([]byte(spent))
	return hex.EncodeToString(sum[:16])
}

// submit makes a form's change and goes on to a path, or else shows the form again with the reason.
func (v *visit) submit(run change, path string, done outcome, again handler) error {
	if _, err := once[struct{}](v, run); err != nil {
		return v.orAgain(err, again)
	}
	return v.finish(path, done)
}
