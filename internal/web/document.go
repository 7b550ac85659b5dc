package web

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// watchPatience is how long a page's script is kept waiting for SUNAT's verdict.
const watchPatience = 10 * time.Second

func documentPath(id string) string { return "/panel/comprobantes/" + id }

type documentPage struct {
	*store.Document
	Frozen   *receipt.Document
	BuyerURL string
	Timeline []moment
	Related  []documentRow
	// These choose which actions to offer. The services have the last word.
	Creditable, Cancellable, Unconfirmed bool
	// CorrectPath leads to the form for a rejected document's replacement, until it has one.
	CorrectPath string
}

func showDocument(v *visit, d *store.Document) (err error) {
	status := d.State.Status()
	stands := status == receipt.Accepted || status == receipt.Pending
	inDoubt := orZero(d.State.Attention).Code == receipt.Unconfirmed
	p := &documentPage{
		Document: d, BuyerURL: v.View.BuyerURL(d.ID), Creditable: stands && !d.Type.IsNote(),
		Cancellable: stands && receipt.DateOf(v.Now()) <= receipt.VoidBy(d.IssueDate),
		Unconfirmed: inDoubt && !status.Settled(),
	}
	if p.Frozen, err = d.Receipt(); err != nil {
		return err
	}
	if p.Timeline, err = timeline(v.read(), d); err != nil {
		return err
	}
	replacementID, err := v.read().ReplacementID(d.ID)
	if err != nil {
		return err
	}
	originalID := orZero(p.Frozen.Reference).DocumentID
	if status == receipt.Rejected && replacementID == "" && !inDoubt {
		p.CorrectPath = v.correctPath(d, originalID)
	}
	if p.Related, err = v.related(d, originalID, d.ReplacesID, replacementID); err != nil {
		return err
	}
	return render(v, "document", d.Label(), p)
}

// correctPath is empty for a note on a document issued elsewhere, which has no form.
func (v *visit) correctPath(d *store.Document, originalID string) string {
	switch {
	case !d.Type.IsNote():
		return v.Link("/panel/emitir", "corrige", d.ID)
	case originalID == "":
		return ""
	case d.Type == receipt.DebitNote:
		return v.Link(documentPath(originalID)+"/notas/debito", "corrige", d.ID)
	default:
		return v.Link(documentPath(originalID)+"/notas/total", "corrige", d.ID)
	}
}

// related lists the documents with the ids, which may be empty, and those that point at this one.
func (v *visit) related(d *store.Document, ids ...string) ([]documentRow, error) {
	documents, err := v.read().LiveDependents(d.ID)
	if err != nil {
		return nil, err
	}
	documents = documents[max(0, len(documents)-pageSize):]
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		other, err := v.read().Document(d.Scope, id)
		if err != nil {
			return nil, err
		}
		documents = append(documents, other)
	}
	return v.documentRows(documents)
}

// Standing changes whenever the page has news.
func (p *documentPage) Standing() string { return standing(p.Document) }

func standing(d *store.Document) string {
	return fmt.Sprint(d.State.Status(), " ", d.State.Verdict, " ", orZero(d.State.Attention).Code)
}

func awaitDocument(v *visit) error {
	patience, cancel := context.WithTimeout(v.Serving, watchPatience)
	defer cancel()
	d, err := v.DB.SettledDocument(v.request.Context(), v.Caller.Scope, v.id(), patience.Done())
	if err == nil {
		v.response.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(v.response, standing(d)) // a browser that has gone needs no answer
	}
	return err
}

func sendFile(v *visit, d *store.Document) (err error) {
	var file view.File
	switch name := v.request.PathValue("file"); name {
	case "pdf":
		file, err = v.View.PDF(v.read(), d, pdf.A4)
	case string(pdf.Ticket80), string(pdf.Ticket58):
		file, err = v.View.PDF(v.read(), d, pdf.Format(name))
	case "xml":
		file, err = view.XML(v.read(), d)
	case "cdr":
		file, err = view.CDR(v.read(), d)
	case "cdr-anulacion":
		file, err = view.CancellationCDR(v.read(), d)
	default:
		err = fault.Missing("file")
	}
	if err == nil {
		file.Send(v.response)
	}
	return err
}
