package export

import (
	"bufio"
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/observe"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// stallTimeout is how long a client may take over one buffer.
const stallTimeout = 30 * time.Second

// Send answers a request with the documents that a company within the scope issued in a
// month, given as YYYY-MM. An error means that nothing was written. A later failure aborts
// the connection, so that no client takes a part for the whole.
func Send(w http.ResponseWriter, r *http.Request, db *store.DB, scope store.Scope, companyID, yearAndMonth string) error {
	if !IsMonth(yearAndMonth) {
		return fault.New(fault.FilterInvalid, "Give the month as YYYY-MM.")
	}
	company, err := db.Read(r.Context()).Company(scope, companyID)
	if err != nil {
		return err
	}
	m := &month{db: db, company: company, name: yearAndMonth}
	out := &download{response: w, name: m.fileName("comprobantes") + ".zip"}
	if r.Method == http.MethodHead {
		out.start()
		return nil
	}
	err = processTurns.take(r.Context(), company.Tenant, func() error {
		buffered := bufio.NewWriterSize(out, bufferSize)
		if err := m.write(r.Context(), buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
	if err != nil && out.started {
		observe.Refused(r.Context(), fault.From(err))
		panic(http.ErrAbortHandler)
	}
	return err
}

// download is a response that may take any time, so long as it moves.
type download struct {
	response http.ResponseWriter
	name     string
	started  bool
}

func (d *download) start() {
	d.started = true
	d.response.Header().Set("Content-Type", view.ZIPType)
	d.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
}

func (d *download) Write(chunk []byte) (int, error) {
	if !d.started {
		d.start()
	}
	// A response that cannot take a deadline has none to extend.
	_ = http.NewResponseController(d.response).SetWriteDeadline(time.Now().Add(stallTimeout))
	written, err := d.response.Write(chunk)
	if err != nil {
		// The client hung up or stopped reading, which is no fault of the server's.
		return written, context.Canceled
	}
	return written, nil
}
