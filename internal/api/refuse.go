package api

import (
	"io"
	"net/http"
	"time"

	"github.com/unavez/unavez/internal/fault"
)

const (
	// A few bytes of request can draw a long list of problems, which stays in memory until
	// the client reads it. Lists past shortRefusal share a budget, and are cut once it is spent.
	shortRefusal      = 16 << 10
	longestRefusal    = 1 << 20
	longRefusalBudget = 8 << 20
	// A refused upload is read and thrown away up to either bound.
	maxDiscarded = 64 << 20
	discardWait  = 5 * time.Second
)

func (s *Server) refuse(c *call, refusal *fault.Error) {
	room := min(refusal.Problems.Size(), longestRefusal)
	if room > shortRefusal && s.longRefusals.TryAcquire(int64(room)) {
		defer s.longRefusals.Release(int64(room))
	} else {
		room = shortRefusal
	}
	refusal.Clip(room)
	if !c.bodyRead && (c.ContentLength < 0 || c.ContentLength > smallBody) {
		refuseUpload(c.response, c.Request, refusal)
	} else {
		WriteError(c.response, c.Request, refusal)
	}
}

// refuseUpload answers at once, and then lets the client finish sending. Many
// clients read nothing until they have, and would see only a broken connection.
func refuseUpload(w http.ResponseWriter, r *http.Request, err error) {
	// Where a control is not supported, the connection just closes sooner.
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Connection", "close")
	WriteError(w, r, err)
	_ = control.Flush()
	_ = control.SetReadDeadline(time.Now().Add(discardWait))
	_, _ = io.CopyN(io.Discard, r.Body, maxDiscarded)
}
