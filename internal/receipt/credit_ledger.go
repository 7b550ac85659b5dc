package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
)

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
