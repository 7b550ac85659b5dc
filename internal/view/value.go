package view

import (
	"time"
)

// orNull turns a zero value into JSON's null.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// instant is a time as the database keeps it, so that an answer reads the same
// before and after it is stored.
func instant(at time.Time) time.Time { return at.UTC().Truncate(time.Millisecond) }
