package receipttest

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// WholeCredit returns the credit note that annuls a document, which it names by series and number.
func WholeCredit(original *receipt.Document) *receipt.Sale {
	return creditNote(original, "01")
}

// Returns generates up to four credit notes whose parts together are the whole of a document.
func Returns(original *receipt.Document) *rapid.Generator[[]*receipt.Sale] {
	return rapid.Custom(func(t *rapid.T) []*receipt.Sale {
		d := dice{t}
		notes := make([]*receipt.Sale, d.between(2, 4))
		for i := range notes {
			notes[i] = creditNote(original, "07")
		}
		for i, line := range original.Lines {
			left := line.Quantity
			for n, note := range notes {
				part := left
				if n < len(notes)-1 {
					part = left.MulDiv(decimal.Int(d.between(0, 4)), decimal.Int(4))
					if part = part.Round(3); line.Quantity.IsInteger() {
						part = part.Round(0)
					}
				}
				if part.Sign() > 0 {
					note.Lines = append(note.Lines, receipt.SaleLine{Line: new(i + 1), Quantity: &part})
					left = left.Sub(part)
				}
			}
		}
		return slices.DeleteFunc(notes, func(note *receipt.Sale) bool { return len(note.Lines) == 0 })
	})
}

func creditNote(original *receipt.Document, reasonCode string) *receipt.Sale {
	link := receipt.Link{Type: original.Type, Series: original.Series, Number: original.Number}
	return &receipt.Sale{Type: receipt.CreditNote, Reference: &receipt.Reference{Link: link}, ReasonCode: reasonCode, Reason: "Devolución"}
}
