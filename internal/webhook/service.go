// Package webhook tells callers' endpoints of events.
package webhook

// Service manages endpoints and delivers to them.
type Service struct{}
