// Package audit checks that a database is sound.
//
// It holds no long transaction. Each check compares only what one statement
// returned, or what can no longer change, so it is right while documents are issued.
package audit

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/unavez/unavez/internal/store"
)

// Kind is a class of fault.
type Kind string

const (
	Gap       Kind = "gap"
	Repeat    Kind = "repeat"
	Signature Kind = "signature"
	// Mismatch is a stored name, total or status that differs from its source.
	Mismatch Kind = "mismatch"
	CDR      Kind = "cdr"
	Orphan   Kind = "orphan"
	// Corrupt is a file or a value that cannot be read.
	Corrupt Kind = "corrupt"
)

// Fault is one thing wrong with one subject, such as a document.
type Fault struct {
	Kind            Kind
	Subject, Detail string
}

func (f Fault) String() string { return string(f.Kind) + ": " + f.Subject + ": " + f.Detail }

// documentsPerPage keeps a page of the largest documents within tens of megabytes.
const documentsPerPage = 64

// Audit is one run.
type Audit struct {
	DB *store.DB
	// Found is told each fault, one at a time.
	Found func(Fault)

	finding        sync.Mutex
	checked, total atomic.Int64
}

// Progress returns how many documents have been checked, and of how many. It is safe during Run.
func (a *Audit) Progress() (checked, total int64) {
	checked = a.checked.Load()
	return checked, max(checked, a.total.Load())
}

// Run makes every check. An error means that one could not finish; the others still do.
func (a *Audit) Run(ctx context.Context) error {
	checks := []func(context.Context) error{a.checkFile, a.checkNumbering, a.checkReferences, a.checkSummaries, a.checkDocuments}
	errs := make([]error, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { errs[i] = check(ctx) })
	}
	running.Wait()
	return errors.Join(errs...)
}

// report records a fault of one subject.
type report func(kind Kind, format string, args ...any)

func (a *Audit) about(subject string) report {
	return func(kind Kind, format string, args ...any) {
		a.finding.Lock()
		defer a.finding.Unlock()
		a.Found(Fault{kind, subject, fmt.Sprintf(format, args...)})
	}
}

func (a *Audit) checkFile(ctx context.Context) error {
	findings, err := a.DB.Read(ctx).Damage()
	for _, finding := range findings {
		a.about("the SQLite file")(Corrupt, "%q", finding)
	}
	return err
}

func (a *Audit) checkReferences(ctx context.Context) error {
	orphans := a.DB.Orphans(ctx, func(from store.Reference, id string) {
		a.about(from.Table+"."+from.Column)(Orphan, "%s is not in %s", id, from.Target)
	})
	return errors.Join(orphans, a.DB.RepeatedSales(ctx, func(companyID, externalID string) {
		a.about(companyID)(Repeat, "more than one document has the external_id %q", externalID)
	}))
}

// checkDocuments leaves out those issued after it starts, so that it ends.
func (a *Audit) checkDocuments(ctx context.Context) error {
	total, lastID, err := a.DB.CountDocuments(ctx)
	if err != nil {
		return err
	}
	a.total.Store(total)
	waiting := make(chan *store.Evidence, documentsPerPage)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(waiting)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for e := range waiting {
				checkDocument(a.DB.Read(ctx), e, a.about(fmt.Sprintf("%s (%s, %s)", e.FileName(e.RUC), e.ID, e.Tenant)))
				a.checked.Add(1)
			}
		})
	}
	for after := ""; ctx.Err() == nil; {
		page, err := a.DB.Read(ctx).Evidence(after, lastID, documentsPerPage)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, e := range page {
			waiting <- e
			after = e.ID
		}
	}
	return ctx.Err()
}
