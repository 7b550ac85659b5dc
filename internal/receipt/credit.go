package receipt

import (
	"slices"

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

// creditsParts reports whether the sale credits its original's lines rather than lines of its own.
func (c *computation) creditsParts() bool {
	return c.sale.Type == CreditNote &&
		(len(c.sale.Lines) == 0 || slices.ContainsFunc(c.sale.Lines, func(l SaleLine) bool { return l.Line != nil }))
}

// ledger is what the live credit notes leave of an original.
type ledger struct {
	original *Document
	// lines are the original's, net of its prepayments; left matches them.
	lines []Line
	left  []remainder
	// credited sums the notes that are made of parts.
	credited Totals
}

// remainder is what no note has credited of a line.
type remainder struct {
	quantity                       decimal.Decimal
	amount, excise, discount, bags decimal.Money
}

func newLedger(original *Related) *ledger {
	g := &ledger{original: original.Document, lines: original.Document.creditableLines()}
	p := g.original.pricing()
	g.left = make([]remainder, len(g.lines))
	for i := range g.lines {
		l := &g.lines[i]
		g.left[i] = remainder{l.Quantity, p.amountOf(l), l.excise(), l.Discount, l.ICBPER}
	}
	for _, note := range original.Dependents {
		if note.Type == CreditNote && note.Lines[0].Line > 0 {
			for i := range note.Lines {
				l := &note.Lines[i]
				g.left[l.Line-1].subtract(remainder{l.Quantity, p.amountOf(l), l.excise(), l.Discount, l.ICBPER})
				g.credited.addLine(l)
			}
			g.credited.ServiceCharge += note.Totals.ServiceCharge
			g.credited.Payable += note.Totals.ServiceCharge + note.Totals.Rounding
		}
	}
	return g
}

func (r *remainder) subtract(part remainder) {
	r.quantity = r.quantity.Sub(part.quantity)
	r.amount, r.excise = max(0, r.amount-part.amount), r.excise-part.excise
	r.discount, r.bags = r.discount-part.discount, r.bags-part.bags
}

// take credits a quantity of the original's line, counted from 0. The part has its amount as its Value.
func (g *ledger) take(line int, quantity decimal.Decimal) Line {
	left := &g.left[line]
	of := func(whole decimal.Money) decimal.Money { return whole.MulDiv(quantity, left.quantity) }
	taken := remainder{quantity, of(left.amount), of(left.excise), of(left.discount), of(left.bags)}
	left.subtract(taken)

	part := g.lines[line]
	part.Line, part.Quantity, part.Value, part.Discount, part.ICBPER = line+1, quantity, taken.amount, taken.discount, taken.bags
	part.IGV, part.IVAP, part.FreeIGV = 0, 0, 0
	if part.Excise != nil {
		part.setExcise(part.Excise.scaled(taken.excise))
	}
	return part
}

// taxDue returns the tax of the parts just taken, paid or free. It is the tax of
// all that has been credited less that of the earlier notes, so no error builds up.
func (g *ledger) taxDue(free bool) decimal.Money {
	p := g.original.pricing()
	var taken, left, wholeTax decimal.Money
	for i := range g.lines {
		if l := &g.lines[i]; l.bearsTax(free) {
			taken, left, wholeTax = taken+p.amountOf(l)-g.left[i].amount, left+g.left[i].amount, wholeTax+l.Tax()
		}
	}
	earlier := g.credited.IGV + g.credited.IVAP
	if free {
		earlier = g.credited.FreeIGV
	}
	if left == 0 {
		return wholeTax - earlier
	}
	return min(p.taxOn(taken), wholeTax) - earlier
}

func (g *ledger) exhausted() bool {
	return !slices.ContainsFunc(g.left, func(left remainder) bool { return left.quantity.Sign() > 0 })
}

// creditParts computes a credit note for all of the original's lines or for parts of them.
func (c *computation) creditParts() {
	if c.original == nil {
		c.unsound = true
		return
	}
	d, g := c.document, newLedger(c.setting.Original)
	d.TaxRate, d.TaxIncluded = c.original.TaxRate, c.original.TaxIncluded
	c.takeParts(g)
	if c.unsound || c.exceeds != nil {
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
	for i, given := range c.sale.Lines {
		line := orZero(given.Line) - 1
		switch {
		case c.unsoundLines[i] || line < 0 || line >= len(g.lines):
			c.unsound = true
		case given.Quantity == nil:
			take(line, g.left[line].quantity)
		default:
			take(line, *given.Quantity)
		}
	}
}

// shareCharges adds to the totals of some parts their share of the service
// charge. The last part takes what remains of it, and the original's rounding.
func (g *ledger) shareCharges(t *Totals) {
	whole, last := &g.original.Totals, g.exhausted()
	service := min(whole.ServiceCharge, whole.ServiceCharge.Share(g.credited.Value()+t.Value(), whole.Value()))
	if last {
		service = whole.ServiceCharge
	}
	t.ServiceCharge = max(0, service-g.credited.ServiceCharge)
	t.Payable += t.ServiceCharge

	// An earlier part takes as much of a rounding down as keeps it within the original.
	if missing := whole.Payable - g.credited.Payable - t.Payable; last || missing < 0 {
		t.Rounding = max(-tolerance, min(missing, tolerance))
		t.Payable += t.Rounding
	}
}

// exceed records the first way in which a credit note does not fit in its original.
func (c *computation) exceed(format string, args ...any) {
	if c.exceeds == nil {
		c.exceeds = fault.New(fault.CreditExceedsOriginal, format, args...)
	}
}

// capCredit holds the live credit notes together to the original's total, and
// to each of its bases and taxes within SUNAT's tolerance.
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
			c.exceed("This note's %s is %s, but only %s of the %s in %s is left to credit (%s). Lower the note, or give its lines the original's affectation.",
				name, note[i], max(0, left[i]), whole[i], c.original.Label(), code)
		}
	}
}

var cappedNames = [...]string{"payable", "taxed", "exempt", "unaffected", "export", "free", "igv", "ivap", "isc", "icbper"}

func (t *Totals) capped() [len(cappedNames)]decimal.Money {
	return [...]decimal.Money{t.Payable, t.Taxed, t.Exempt, t.Unaffected, t.Export, t.Free, t.IGV, t.IVAP, t.ISC, t.ICBPER}
}
