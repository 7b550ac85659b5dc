package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Code is the stable name of a refusal. Test for one with errors.Is(err, client.NotFound).
type Code string

func (c Code) Error() string { return string(c) }

// The codes that this package's calls can meet. Where the two dialects name one
// situation differently, errors.Is matches both to the standard name given here.
const (
	JSONInvalid         Code = "json_invalid"
	Unauthorized        Code = "unauthorized"
	Forbidden           Code = "forbidden"
	NotFound            Code = "not_found"
	PayloadTooLarge     Code = "payload_too_large"
	ValidationFailed    Code = "validation_failed"
	FilterInvalid       Code = "filter_invalid"
	RateLimited         Code = "rate_limited"
	InternalError       Code = "internal_error"
	DatabaseUnavailable Code = "database_unavailable"
	Overloaded          Code = "overloaded"

	KeyInvalid    Code = "idempotency_key_invalid"
	KeyReused     Code = "idempotency_key_reused"
	KeyInProgress Code = "idempotency_in_progress"

	ExternalIDConflict     Code = "external_id_conflict"
	DocumentNotReplaceable Code = "document_not_replaceable"
	DocumentNotCancellable Code = "document_not_cancellable"
	CreditExceedsOriginal  Code = "credit_exceeds_original"
	CompanyNotReady        Code = "company_not_ready"
	SeriesPaused           Code = "series_paused"
	CDRNotAvailable        Code = "cdr_not_available"

	alternateKeyReused Code = "idempotency_conflict"
)

// Error is a refusal or a failure that the server reported.
type Error struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	// Code is empty when something other than unavez answered, such as a proxy.
	Code     Code      `json:"code"`
	Problems []Problem `json:"errors"`
	// DocumentID names the document that a conflict is with.
	DocumentID string `json:"document_id"`

	RequestID  string        `json:"-"`
	RetryAfter time.Duration `json:"-"`
	// Key is the Idempotency-Key of a change.
	Key string `json:"-"`
}

// Problem is one wrong value in a request.
type Problem struct {
	// Pointer is a JSON pointer, such as /lines/1/unit_price, or a filter's name.
	Pointer string `json:"pointer"`
	Code    string `json:"code"`
	Detail  string `json:"detail"`
}

func (e *Error) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s", strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, e.Code)), e.Detail)
	for _, problem := range e.Problems {
		fmt.Fprintf(&text, "\n  %s: %s", problem.Pointer, problem.Detail)
	}
	return text.String()
}

// Is matches the error's Code.
func (e *Error) Is(target error) bool {
	return target == e.Code || target == KeyReused && e.Code == alternateKeyReused
}

func refusalOf(incoming *http.Response, body []byte, key string) *Error {
	refusal := &Error{}
	if json.Unmarshal(body, refusal) != nil || refusal.Code == "" {
		refusal = &Error{Title: http.StatusText(incoming.StatusCode), Detail: "Something other than unavez answered at the server's URL."}
		if place, err := incoming.Location(); err == nil {
			refusal.Detail = fmt.Sprintf("The server's URL redirects to %s://%s, and redirects are not followed. Give the final address.", place.Scheme, place.Host)
		}
	}
	refusal.Status, refusal.RequestID, refusal.Key = incoming.StatusCode, incoming.Header.Get("Request-Id"), key
	after := incoming.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(after, 10, 32); err == nil {
		refusal.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		refusal.RetryAfter = time.Until(at)
	}
	return refusal
}

// NoAnswerError means that the client stopped trying. A change may have been
// made all the same: repeat the call WithKey(Key) to find out.
type NoAnswerError struct {
	// Key is empty for a read.
	Key      string
	Attempts int
	// Last is why the last attempt failed.
	Last error
}

func (e *NoAnswerError) Error() string {
	return fmt.Sprintf("no answer by attempt %d: %v", e.Attempts, e.Last)
}

func (e *NoAnswerError) Unwrap() error { return e.Last }
