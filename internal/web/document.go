package web

import (
	"slices"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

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
	inDoubt := orZero(d.State.Attention).Code == receipt.Unconfirmed
	p := &documentPage{
		Document: d, BuyerURL: v.View.BuyerURL(d.ID), Creditable: stands(d) && !d.Type.IsNote(),
		Cancellable: stands(d) && len(dependents) == 0 && receipt.DateOf(v.Now()) <= receipt.VoidBy(d.IssueDate),
		Unconfirmed: inDoubt && !status.Settled(),
	}
	if p.Frozen, err = d.Receipt(); err != nil {
		return err
	}
	if p.Timeline, err = timeline(v.read(), d); err != nil {
		return err
	}
	if p.Related, err = v.related(dependents, orZero(p.Frozen.Reference).DocumentID, d.ReplacesID, replacementID); err != nil {
		return err
	}
	if !inDoubt {
		p.Setback = setbackOf(d.State, replacementID != "")
		if status == receipt.Rejected && replacementID == "" {
			if p.CorrectPath, err = v.correctPath(d); err != nil {
				return err
			}
		}
	}
	if p.Setback != nil {
		v.query.Del(doneParameter) // a green "issued" above a refusal would read as success
	}
	return render(v, "document", d.Label(), p)
}

func stands(d *store.Document) bool {
	status := d.State.Status()
	return status == receipt.Accepted || status == receipt.Pending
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
