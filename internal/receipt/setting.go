package receipt

import (
	"time"

	"github.com/unavez/unavez/internal/fault"
)

// Setting is everything beside the sale that its document depends on.
type Setting struct {
	Now    time.Time
	Issuer Issuer
	// Series are the company's, oldest first.
	Series []Series
	// BySummary says that the company reports boletas in daily summaries.
	BySummary bool
	Rates     *Rates
	// Original is the sale's reference, or nil if the company has no such document.
	Original *Related
	// Advances match the sale's prepayments one for one, with nil where the
	// company has no such document.
	Advances []*Related
	// Unread are the sale's values that could not be read. Amounts that rest on one are not judged.
	Unread fault.Problems
}

// originalOf returns the company's own document that a note modifies, or nil.
func (s *Setting) originalOf(sale *Sale) *Document {
	if !sale.Type.IsNote() || sale.Reference == nil || s.Original == nil {
		return nil
	}
	return s.Original.Document
}

// Related is a document of the same company that a sale points at.
type Related struct {
	ID       string
	Status   Status
	Document *Document
	// Dependents are the documents, neither rejected nor cancelled, that point at
	// this one: its notes, and the invoices that deduct it as an advance.
	Dependents []*Document
	// FreedBy are the ids of the credit notes that annulled invoices which deducted
	// this advance. Those invoices are not among its Dependents.
	FreedBy []string
}

func (r *Related) link() Link {
	return Link{r.ID, r.Document.Type, r.Document.Series, r.Document.Number}
}
