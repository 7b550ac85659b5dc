package receipt

import (
	"cmp"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// The credit reasons that the arithmetic tells apart.
const (
	otherReason      = "10"
	rescheduleReason = "13"
)

// reschedules reports whether the sale is a credit note that only changes installments.
func (s *Sale) reschedules() bool { return s.Type == CreditNote && s.ReasonCode == rescheduleReason }

// reschedule gives the note the one line, worth nothing, that the XML needs.
func (c *computation) reschedule() {
	d := c.document
	d.Lines = []Line{{Description: d.Reason, Quantity: decimal.Int(1), Unit: "NIU", Affectation: Taxed}}
	c.chooseRate()
}

// creditParts computes a credit note for all of the original's lines or for parts of them.
func (c *computation) creditParts() {
	if c.original == nil || c.unsound {
		c.unsound = true // Sale.check has said why.
		return
	}
	d, g := c.document, newLedger(c.setting.Original)
	d.TaxRate, d.TaxIncluded = c.original.TaxRate, c.original.TaxIncluded
	c.takeParts(g)
	if c.exceeds != nil {
		return
	}
	claims := make([]claim, 0, len(d.Lines))
	for _, free := range []bool{false, true} {
		d.pricing().levy(d.Lines, free, func(decimal.Money) decimal.Money { return g.taxDue(free) }, claims)
	}
	for i := range d.Lines {
		l := &d.Lines[i]
		if l.excise() > l.Value {
			l.setExcise(l.Excise.scaled(l.Value))
		}
		l.Value -= l.excise()
		l.addUp()
	}
	c.sumLines()
	g.shareCharges(&d.Totals)
}

func (c *computation) takeParts(g *ledger) {
	d := c.document
	take := func(line int, quantity decimal.Decimal) {
		if left := g.left[line].quantity; quantity.Cmp(left) > 0 || left.IsZero() {
			c.exceed("Line %d of %s has a quantity of %s left to credit, out of %s. Credit what is left with lines of {line, quantity}.",
				line+1, c.original.Label(), left, g.lines[line].Quantity)
			return
		}
		d.Lines = append(d.Lines, g.take(line, quantity))
	}
	if len(c.sale.Lines) == 0 {
		d.Lines = make([]Line, 0, len(g.lines))
		for line := range g.lines {
			take(line, g.lines[line].Quantity)
		}
	}
	for _, given := range c.sale.Lines {
		line := *given.Line - 1
		take(line, cmp.Or(orZero(given.Quantity), g.left[line].quantity))
	}
}

// exceed records the first way in which a credit note does not fit in its original.
func (c *computation) exceed(format string, args ...any) {
	if c.exceeds == nil {
		c.exceeds = fault.New(fault.CreditExceedsOriginal, format, args...)
	}
}

// capCredit holds the live credit notes together to the original's total, and
// to each of its bases and its IGV or IVAP within SUNAT's tolerance.
func (c *computation) capCredit() {
	whole, note := c.original.Totals.capped(), c.document.Totals.capped()
	left := whole
	for _, earlier := range c.setting.Original.Dependents {
		if earlier.Type == CreditNote {
			for i, amount := range earlier.Totals.capped() {
				left[i] -= amount
			}
		}
	}
	for i, name := range cappedNames {
		slack, code := tolerance, "3503"
		if i == 0 {
			slack, code = 0, "3286"
		} else if c.sale.ReasonCode == otherReason {
			return
		}
		if note[i] > max(0, left[i])+slack {
			c.exceed("This note's %s is %s, but only %s of the %s in %s is left to credit (SUNAT %s). Lower the note, or give its lines the original's affectation.",
				name, note[i], max(0, left[i]), whole[i], c.original.Label(), code)
		}
	}
}

var cappedNames = [...]string{"payable", "taxed", "exempt", "unaffected", "export", "free", "free_igv", "igv", "ivap"}

func (t *Totals) capped() [len(cappedNames)]decimal.Money {
	return [...]decimal.Money{t.Payable, t.Taxed, t.Exempt, t.Unaffected, t.Export, t.Free, t.FreeIGV, t.IGV, t.IVAP}
}
