package issuing

import (
	"slices"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// advance is related for a prepayment. It leaves out the invoices that credit
// notes have annulled, so that a corrected invoice can deduct the advance again.
func (b *book) advance(q store.Queries, link receipt.Link) (*receipt.Related, error) {
	advance, err := b.related(q, link)
	if advance == nil {
		return nil, err
	}
	var standing []*receipt.Document
	for _, dependent := range advance.Dependents {
		noteIDs, err := b.annulments(q, dependent)
		if err != nil {
			return nil, err
		}
		if len(noteIDs) == 0 {
			standing = append(standing, dependent)
		}
		advance.FreedBy = append(advance.FreedBy, noteIDs...)
	}
	advance.Dependents = standing
	return advance, nil
}

// annulments returns the ids of the credit notes that together undo an invoice, or none if it stands.
func (b *book) annulments(q store.Queries, invoice *receipt.Document) (ids []string, _ error) {
	if invoice.Type.IsNote() {
		return nil, nil
	}
	row, err := q.DocumentByName(b.company.ID, invoice.Name)
	if row == nil {
		return nil, err
	}
	notes, err := q.LiveDependents(row.ID)
	if err != nil {
		return nil, err
	}
	notes = slices.DeleteFunc(notes, func(note *store.Document) bool {
		return note.Type != receipt.CreditNote || note.State.Status() == receipt.Cancelling
	})
	credited := receipt.Related{Document: invoice}
	for _, note := range notes {
		document, err := note.Receipt()
		if err != nil {
			return nil, err
		}
		ids, credited.Dependents = append(ids, note.ID), append(credited.Dependents, document)
	}
	if !credited.Annulled() {
		return nil, nil
	}
	return ids, nil
}
