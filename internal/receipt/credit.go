package receipt

import (
	"cmp"
	"slices"

	"github.com/unavez/unavez/internal/decimal"
)

// reschedule gives the note the one line, worth nothing, that the XML needs.
func (c *computation) reschedule() {
	d := c.document
	d.Lines = []Line{{Description: d.Reason, Quantity: decimal.Int(1), Unit: "NIU", Affectation: Taxed}}
	c.chooseRate()
}

// creditParts computes a credit note for all of the original's lines or for parts of them.
// Lines described beside those are taxed apart, so that the parts still add up to the whole.
func (c *computation) creditParts() {
	if c.original == nil {
		c.unsound = true // Sale.check has said why.
		return
	}
	d := c.document
	d.TaxRate = c.original.TaxRate
	if c.priceLines(); c.unsound {
		return
	}
	c.taxLines()

	g := newLedger(c.setting.Original)
	parts := c.takeParts(g)
	if c.unsound || c.exceeds != nil {
		return
	}
	g.taxParts(parts)
	service, rounding := g.charges(parts)

	c.placeParts(parts)
	c.sumLines()
	d.Totals.ServiceCharge, d.Totals.Rounding = service, rounding
	d.Totals.Payable += service + rounding
}

// takeParts returns the parts that the sale names, or with no lines all of the original's.
func (c *computation) takeParts(g *ledger) []Line {
	parts := make([]Line, 0, cmp.Or(len(c.sale.Lines), len(g.lines)))
	take := func(line int, quantity decimal.Decimal) {
		if left := g.left[line].quantity; quantity.Cmp(left) > 0 || left.IsZero() {
			c.exceed("Line %d of %s has a quantity of %s left to credit, out of %s. Credit what is left with lines of {line, quantity}.",
				line+1, c.original.Label(), left, g.lines[line].Quantity)
			return
		}
		parts = append(parts, g.take(line, quantity))
	}
	if len(c.sale.Lines) == 0 {
		for line := range g.lines {
			take(line, g.lines[line].Quantity)
		}
	}
	for _, given := range c.sale.Lines {
		if given.isPart() {
			line := *given.Line - 1
			take(line, cmp.Or(orZero(given.Quantity), g.left[line].quantity))
		}
	}
	return parts
}

// placeParts puts the parts where the sale has them among its described lines.
func (c *computation) placeParts(parts []Line) {
	d := c.document
	d.TaxIncluded = c.original.TaxIncluded
	if len(c.sale.Lines) == 0 {
		d.Lines = parts
	}
	for i := range c.sale.Lines {
		if c.sale.Lines[i].isPart() {
			d.Lines[i], parts = parts[0], parts[1:]
		}
	}
}

// Annulled reports whether credit notes have undone a document, which frees the advances that it deducted.
func (r *Related) Annulled() bool {
	return newLedger(r).exhausted() || slices.ContainsFunc(r.Dependents, func(note *Document) bool {
		return note.Type == CreditNote && slices.Contains(annulmentReasons, note.ReasonCode) && note.Totals.Payable == r.Document.Totals.Payable
	})
}
