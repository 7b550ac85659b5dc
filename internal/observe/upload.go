package observe

import (
	"io"
	"net/http"
	"time"
)

// A refused upload is read and thrown away up to either bound.
const (
	maxDiscarded = 64 << 20
	discardWait  = 5 * time.Second
)

// RefuseUpload answers at once, and then lets the client finish sending. Many
// clients read nothing until they have, and would see only a broken connection.
func RefuseUpload(w http.ResponseWriter, r *http.Request, answer func()) {
	// Where a control is not supported, the connection just closes sooner.
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.Header().Set("Connection", "close")
	answer()
	_ = control.Flush()
	_ = control.SetReadDeadline(time.Now().Add(discardWait))
	_, _ = io.CopyN(io.Discard, r.Body, maxDiscarded)
}
