// Package fault holds the coded errors that callers of unavez see.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// Error is a refusal with a stable code and words that are safe to show.
type Error struct {
	Code     Code
	Detail   string
	Problems Problems
	// DocumentID names the document that a conflict is with.
	DocumentID string
	RetryAfter time.Duration
	// StatusOverride is set where a dialect departs from the code's usual status.
	StatusOverride int
	// Cause is for the log and never reaches the caller.
	Cause error
}

// New returns an error whose detail says what happened and what to do.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Missing is the answer for what does not exist and for what is another tenant's.
func Missing(noun string) *Error {
	return New(NotFound, "No such %s in this account and environment.", noun)
}

// Busy is the answer to work that would otherwise wait in a queue without bound.
func Busy() *Error {
	refusal := New(Overloaded, "The server has too much to do. Wait, then send the same request again under the same Idempotency-Key.")
	refusal.RetryAfter = time.Second
	return refusal
}

func (e *Error) Error() string {
	var text strings.Builder
	text.WriteString(e.Detail)
	for _, problem := range e.Problems {
		fmt.Fprintf(&text, " %s: %s", problem.Pointer, problem.Detail)
	}
	if e.Cause != nil {
		fmt.Fprintf(&text, " (%v)", e.Cause)
	}
	return text.String()
}

// Status returns the HTTP status that reports the error.
func (e *Error) Status() int { return cmp.Or(e.StatusOverride, Meanings[e.Code].Status) }

func (e *Error) Unwrap() error { return e.Cause }

// From returns the coded error within err, or hides err behind Internal.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return &Error{
		Code:   Internal,
		Detail: "The server failed. Send the same request again under the same Idempotency-Key.",
		Cause:  err,
	}
}

// Is reports whether err carries code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}
