package web

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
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
	Setback     *setback
}

// setback is a refusal of the document or of its cancellation.
type setback struct {
	spanish.Notice
	Answer receipt.Answer
}

// setbackOf returns nil if nothing was refused.
func setbackOf(state receipt.State, replaced bool) *setback {
	switch status := state.Status(); {
	case status == receipt.Rejected && replaced:
		return &setback{spanish.Replaced, state.Sunat}
	case status == receipt.Rejected:
		return &setback{spanish.Rejected, state.Sunat}
	case status == receipt.Accepted && orZero(state.Cancellation).Verdict == receipt.Rejected:
		return &setback{spanish.NotCancelled, state.Cancellation.Sunat}
	default:
		return nil
	}
}

func showDocument(v *visit, d *store.Document) error {
	dependents, err := v.read().LiveDependents(d.ID)
	if err != nil {
		return err
	}
	replacementID, err := v.read().ReplacementID(d.ID)
	if err != nil {
		return err
	}
	status := d.State.Status()
	stands := status == receipt.Accepted || status == receipt.Pending
	inDoubt := orZero(d.State.Attention).Code == receipt.Unconfirmed
	p := &documentPage{
		Document: d, BuyerURL: v.View.BuyerURL(d.ID), Creditable: stands && !d.Type.IsNote(),
		Cancellable: stands && len(dependents) == 0 && receipt.DateOf(v.Now()) <= receipt.VoidBy(d.IssueDate),
		Unconfirmed: inDoubt && !status.Settled(),
	}
	if p.Frozen, err = d.Receipt(); err != nil {
		return err
	}
	if p.Timeline, err = timeline(v.read(), d); err != nil {
		return err
	}
	originalID := orZero(p.Frozen.Reference).DocumentID
	if p.Related, err = v.related(dependents, originalID, d.ReplacesID, replacementID); err != nil {
		return err
	}
	if !inDoubt {
		p.Setback = setbackOf(d.State, replacementID != "")
		if status == receipt.Rejected && replacementID == "" {
			p.CorrectPath = v.correctPath(d, originalID)
		}
	}
	if p.Setback != nil {
		v.query.Del(doneParameter) // a green "issued" above a refusal would read as success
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

// related lists the latest of a document's dependents, and those with the ids, which may be empty.
func (v *visit) related(dependents []*store.Document, ids ...string) ([]documentRow, error) {
	documents := dependents[max(0, len(dependents)-pageSize):]
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		other, err := v.read().Document(v.scope(), id)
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
