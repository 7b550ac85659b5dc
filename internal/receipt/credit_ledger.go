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
	// credited sums the parts in earlier notes, with their charges.
	credited Totals
}

// remainder is what no note has credited of a line.
type remainder struct {
	quantity                       decimal.Decimal
	amount, excise, discount, bags decimal.Money
}

func newLedger(original *Related) *ledger {
	g := &ledger{original: original.Document, lines: original.Document.creditableLines()}
	g.left = make([]remainder, len(g.lines))
	for i := range g.lines {
		g.left[i] = g.measure(&g.lines[i])
	}
	for _, note := range original.Dependents {
		if note.Type == CreditNote {
			g.enter(note)
		}
	}
	return g
}

// enter takes an earlier note's parts, if it has any, off what is left.
func (g *ledger) enter(note *Document) {
	hasParts := false
	for i := range note.Lines {
		if l := &note.Lines[i]; l.Line > 0 {
			hasParts = true
			g.left[l.Line-1].subtract(g.measure(l))
			g.credited.addLine(l)
		}
	}
	if hasParts {
		g.credited.ServiceCharge += note.Totals.ServiceCharge
		g.credited.Payable += note.Totals.ServiceCharge + note.Totals.Rounding
	}
}

func (g *ledger) measure(l *Line) remainder {
	return remainder{l.Quantity, g.original.pricing().amountOf(l), l.excise(), l.Discount, l.ICBPER}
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

// taxParts turns the amounts of the parts just taken into their values and taxes.
func (g *ledger) taxParts(parts []Line) {
	for _, free := range []bool{false, true} {
		g.original.pricing().levy(parts, free, func(decimal.Money) decimal.Money { return g.taxDue(free) })
	}
	for i := range parts {
		l := &parts[i]
		if l.excise() > l.Value {
			l.setExcise(l.Excise.scaled(l.Value))
		}
		l.Value -= l.excise()
		l.addUp()
	}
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

// charges returns the share of the service charge that goes with the parts just
// taken. The last part takes what remains of it, and the original's rounding.
func (g *ledger) charges(parts []Line) (service, rounding decimal.Money) {
	whole, last, credited := &g.original.Totals, g.exhausted(), g.credited
	for i := range parts {
		credited.addLine(&parts[i])
	}
	due := min(whole.ServiceCharge, whole.ServiceCharge.Share(credited.Value(), whole.Value()))
	if last {
		due = whole.ServiceCharge
	}
	service = max(0, due-credited.ServiceCharge)

	// An earlier part takes as much of a rounding down as keeps it within the original.
	if missing := whole.Payable - credited.Payable - service; last || missing < 0 {
		rounding = max(-mostRounding, min(missing, mostRounding))
	}
	return service, rounding
}
