package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
)

// taxFreeBase is the largest base on which SUNAT lets a line's tax be zero (3111).
const taxFreeBase decimal.Money = 6

// tolerance is how far SUNAT lets an amount be from the one it computes.
const tolerance decimal.Money = 100

// near reports whether SUNAT takes two amounts for the same.
func near(a, b decimal.Money) bool { return max(a-b, b-a) < tolerance }

// mostRounding is the largest cash rounding, up or down (3303).
const mostRounding decimal.Money = 100

var hundred = decimal.Int(100)

// pricing is how a document's amounts bear its one rate of IGV or IVAP.
//
// A line's "amount" is the base of that tax, which is its value and its ISC,
// plus the tax itself if prices include it.
type pricing struct {
	rate     decimal.Decimal
	included bool
}

func (d *Document) pricing() pricing { return pricing{d.TaxRate, d.TaxIncluded} }

// taxOn returns the tax that goes with an amount.
func (p pricing) taxOn(amount decimal.Money) decimal.Money {
	if p.included {
		return amount - amount.MulDiv(hundred, hundred.Add(p.rate))
	}
	return amount.Percent(p.rate)
}

// amountOf returns a computed line's amount.
func (p pricing) amountOf(l *Line) decimal.Money {
	if p.included {
		return l.TaxBase() + l.Tax()
	}
	return l.TaxBase()
}

// levy works out the tax of the paid or the free lines, once for all of them,
// and shares it out. It takes lines whose Value is their amount and leaves it
// their base. due returns the tax of their sum.
func (p pricing) levy(lines []Line, free bool, due func(sum decimal.Money) decimal.Money) {
	var sum decimal.Money
	var claims []claim
	for i := range lines {
		if l := &lines[i]; l.bearsTax(free) && l.Value > 0 {
			c := claim{line: i, weight: l.Value, most: l.Value}
			if p.included {
				c.most-- // A line keeps a cent of value, without which SUNAT refuses it (3105).
			}
			if l.Value > taxFreeBase {
				c.least = 1
			}
			claims = append(slices.Grow(claims, len(lines)-i), c)
			sum += l.Value
		}
	}
	spread(due(sum), claims)
	for _, c := range claims {
		l := &lines[c.line]
		l.setTax(c.share)
		if p.included {
			l.Value -= c.share
		}
	}
}

func (l *Line) bearsTax(free bool) bool {
	return l.Affectation.BearsTax() && l.Affectation.Free() == free
}

// Tax returns the line's IGV or IVAP, charged or not.
func (l *Line) Tax() decimal.Money { return l.IGV + l.IVAP + l.FreeIGV }

// TaxBase returns the line's value with its ISC, charged or not.
func (l *Line) TaxBase() decimal.Money { return l.Value + l.excise() }

func (l *Line) setTax(tax decimal.Money) {
	switch l.Affectation {
	case Taxed:
		l.IGV = tax
	case Rice:
		l.IVAP = tax
	default:
		l.FreeIGV = tax
	}
}

// addUp sets the line's Total.
func (l *Line) addUp() {
	l.Total = l.ICBPER
	if !l.Affectation.Free() {
		l.Total += l.Value + l.ISC + l.IGV + l.IVAP
	}
}

// LineTotals returns the sums of the lines alone, before prepayments. Payable is
// the sum of their totals.
func (d *Document) LineTotals() (t Totals) {
	for i := range d.Lines {
		t.addLine(&d.Lines[i])
	}
	return t
}

func (t *Totals) addLine(l *Line) {
	*t.valueOf(l.Affectation) += l.Value
	if !l.Affectation.Free() {
		t.Discount += l.Discount
	}
	t.ISC += l.ISC
	t.IGV += l.IGV
	t.IVAP += l.IVAP
	t.FreeIGV += l.FreeIGV
	t.ICBPER += l.ICBPER
	t.Payable += l.Total
}

// valueOf returns the total to which lines of an affectation add their value.
func (t *Totals) valueOf(a Affectation) *decimal.Money {
	switch a {
	case Taxed, Rice:
		return &t.Taxed
	case Exempt:
		return &t.Exempt
	case Unaffected:
		return &t.Unaffected
	case Export:
		return &t.Export
	}
	return &t.Free
}

// Value returns what is charged for before taxes.
func (t *Totals) Value() decimal.Money { return t.Taxed + t.Exempt + t.Unaffected + t.Export }

// Taxes returns every tax that the buyer pays.
func (t *Totals) Taxes() decimal.Money { return t.IGV + t.IVAP + t.ISC + t.ICBPER }
