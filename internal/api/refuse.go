package api

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/observe"
)

const (
	// A few bytes of request can draw a long list of problems, which stays in memory until
	// the client reads it. Lists past shortRefusal share a budget, and are cut once it is spent.
	shortRefusal      = 16 << 10
	longestRefusal    = 1 << 20
	longRefusalBudget = 8 << 20
)

func (s *Server) refuse(c *call, refusal *fault.Error) {
	room := min(refusal.Problems.Size(), longestRefusal)
	if room > shortRefusal && s.longRefusals.TakeNow(int64(room)) {
		defer s.longRefusals.Release(int64(room))
	} else {
		room = shortRefusal
	}
	refusal.Clip(room)
	if !c.bodyRead && (c.ContentLength < 0 || c.ContentLength > smallBody) {
		observe.RefuseUpload(c.response, c.Request, func() { WriteError(c.response, c.Request, refusal) })
	} else {
		WriteError(c.response, c.Request, refusal)
	}
}
