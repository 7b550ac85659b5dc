package view

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// CDR returns the ZIP that holds a document's verdict, or CDRNotAvailable. For a
// boleta that was reported in a daily summary, it is that summary's.
func CDR(q store.Queries, d *store.Document) (File, error) {
	cdr, err := q.DocumentCDR(d.ID)
	switch {
	case err != nil:
		return File{}, err
	case cdr != nil:
		return documentCDR(q, d, cdr)
	case d.State.Verdict == receipt.Pending:
		return File{}, fault.New(fault.CDRNotAvailable, "SUNAT has not answered yet. Wait with GET /v1/documents/%s?wait=30.", d.ID)
	default:
		return File{}, fault.New(fault.CDRNotAvailable, "%s was %s without a CDR. Its attempts show what SUNAT said.", d.Label(), d.State.Verdict)
	}
}

// CancellationCDR returns the ZIP that holds the verdict on a document's cancellation, or CDRNotAvailable.
func CancellationCDR(q store.Queries, d *store.Document) (File, error) {
	cdr, err := q.CancellationCDR(d.ID)
	switch {
	case err != nil:
		return File{}, err
	case cdr != nil:
		return documentCDR(q, d, cdr)
	case d.State.Cancellation == nil:
		return File{}, fault.New(fault.CDRNotAvailable, "Nobody has cancelled %s.", d.Label())
	case d.State.Status() == receipt.Cancelling:
		return File{}, fault.New(fault.CDRNotAvailable, "SUNAT has not answered the cancellation yet. Wait with GET /v1/documents/%s?wait=30.", d.ID)
	default:
		return File{}, fault.New(fault.CDRNotAvailable, "The cancellation of %s ended without a CDR. Its attempts show what SUNAT said.", d.Label())
	}
}

// SummaryCDR returns the ZIP that holds SUNAT's answer to a summary, or CDRNotAvailable.
func SummaryCDR(q store.Queries, s *store.Summary) (File, error) {
	cdr, err := q.SummaryCDR(s.ID)
	if err != nil {
		return File{}, err
	}
	if cdr == nil {
		return File{}, fault.New(fault.CDRNotAvailable, "The summary is %s and has no CDR. Its attempts show what SUNAT said.", s.Status)
	}
	return cdrFile(s.FileName(), cdr), nil
}

func documentCDR(q store.Queries, d *store.Document, cdr *store.CDR) (File, error) {
	if cdr.SubjectID == d.ID {
		return cdrFile(d.FileName(), cdr), nil
	}
	summary, err := q.Summary(d.Scope, cdr.SubjectID)
	if err != nil {
		return File{}, err
	}
	return cdrFile(summary.FileName(), cdr), nil
}

func cdrFile(answered string, cdr *store.CDR) File {
	return File{"R-" + answered + ".zip", ZIPType, cdr.ZIP}
}
