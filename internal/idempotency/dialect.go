package idempotency

import (
	"net/http"
	"regexp"
	"time"
	"unicode/utf8"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/store"
)

// dialect is everything in which the two contracts differ.
type dialect struct {
	validKey      func(string) bool
	keyRule       string
	missing       fault.Code
	invalidStatus int
	reused        fault.Code
	// replayStatus replaces the stored status, unless it is zero.
	replayStatus int
}

var standardAlphabet = regexp.MustCompile(`^[A-Za-z0-9._:-]+$`)

var dialects = map[store.Dialect]dialect{
	store.Standard: {
		validKey:      func(key string) bool { return len(key) <= 128 && standardAlphabet.MatchString(key) },
		keyRule:       "1 to 128 of A-Z a-z 0-9 . _ : -",
		missing:       fault.KeyRequired,
		invalidStatus: http.StatusBadRequest,
		reused:        fault.KeyReused,
	},
	store.Alternate: {
		validKey:      func(key string) bool { return key != "" && utf8.RuneCountInString(key) <= 64 },
		keyRule:       "1 to 64 characters",
		missing:       fault.KeyMissing,
		invalidStatus: http.StatusUnprocessableEntity,
		reused:        fault.KeyConflict,
		replayStatus:  http.StatusOK,
	},
}

// ParseKey returns the key in the Idempotency-Key header's values, or "" if an optional one is absent.
func ParseKey(spoken store.Dialect, values []string, required bool) (string, error) {
	d := dialects[spoken]
	if len(values) == 0 {
		if required {
			return "", fault.New(d.missing, "Send an Idempotency-Key header, such as a UUID made once for this operation, and the same one on every retry.")
		}
		return "", nil
	}
	key := values[0]
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = key[1 : len(key)-1]
	}
	if len(values) > 1 || !d.validKey(key) {
		refusal := fault.New(fault.KeyInvalid, "Send one Idempotency-Key header, with %s.", d.keyRule)
		refusal.StatusOverride = d.invalidStatus
		return "", refusal
	}
	return key, nil
}

func (d dialect) errReused() error {
	return fault.New(d.reused, "This Idempotency-Key was used for another request. A retry must send the same bytes to the same path; a new operation needs a new key.")
}

func errInProgress() error {
	refusal := fault.New(fault.KeyInProgress, "The first request with this Idempotency-Key has not finished. Wait, then send the same request again.")
	refusal.RetryAfter = time.Second
	return refusal
}
