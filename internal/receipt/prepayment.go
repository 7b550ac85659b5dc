package receipt

import (
	"slices"
	"strconv"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// The parts of a sale that an advance can pay for, in the order in which it does.
const (
	taxedPart = iota
	exemptPart
	unaffectedPart
	exportPart
	partCount
)

// parts holds an amount, taxes included, for each part of a sale.
type parts [partCount]decimal.Money

// parts returns what advances can pay for. That leaves out the service charge,
// the bag tax and the ISC of untaxed lines, for which SUNAT has no deduction.
func (d *Document) parts() parts {
	t := &d.Totals
	return parts{t.Taxed + t.IGV + t.IVAP + d.taxedISC(), t.Exempt, t.Unaffected, t.Export}
}

// taxedISC returns the part of the total ISC that bears IGV.
func (d *Document) taxedISC() decimal.Money {
	isc := d.Totals.ISC
	for i := range d.Lines {
		if d.Lines[i].Affectation != Taxed {
			isc -= d.Lines[i].ISC
		}
	}
	return isc
}

func (p *parts) sum() (sum decimal.Money) {
	for _, amount := range p {
		sum += amount
	}
	return sum
}

// take removes an amount: first as the advance was itself divided, then in order.
func (p *parts) take(amount decimal.Money, advance parts) {
	whole, seen, wanted, missing := advance.sum(), decimal.Money(0), decimal.Money(0), amount
	for part := range p {
		seen += advance[part]
		want := amount.Share(seen, whole) - wanted
		taken := min(want, p[part])
		p[part], wanted, missing = p[part]-taken, wanted+want, missing-taken
	}
	for part := range p {
		taken := min(missing, p[part])
		p[part], missing = p[part]-taken, missing-taken
	}
}

// deductPrepayments makes the totals, all but Payable, net of the advances.
func (c *computation) deductPrepayments() {
	if len(c.sale.Prepayments) == 0 {
		return
	}
	d, t := c.document, &c.document.Totals
	before := d.parts()
	left := before
	var advancedISC decimal.Money
	for i, given := range c.sale.Prepayments {
		prepayment, advance := c.resolvePrepayment(i, given)
		if room := left.sum(); prepayment.Amount > room {
			c.refuse(prepaymentPointer(i), fault.OutOfRange,
				"Only %s of this sale is left to set an advance against, and this one is %s. Give that amount or less.", room, prepayment.Amount)
			return
		}
		var divided parts
		if advance != nil {
			divided = advance.parts()
			advancedISC += advance.taxedISC().Share(prepayment.Amount, divided.sum())
		}
		left.take(prepayment.Amount, divided)
		t.Prepaid += prepayment.Amount
		d.Prepayments = append(d.Prepayments, prepayment)
	}
	t.Exempt, t.Unaffected, t.Export = left[exemptPart], left[unaffectedPart], left[exportPart]
	d.deductTaxed(before[taxedPart]-left[taxedPart], advancedISC)
}

// deductTaxed takes an amount, taxes included, off the taxed value and its
// taxes. advancedISC is the ISC that the advances declared.
func (d *Document) deductTaxed(amount, advancedISC decimal.Money) {
	t, taxedISC := &d.Totals, d.taxedISC()
	tax := &t.IGV
	if d.SellsRice() {
		tax = &t.IVAP
	}
	base := amount - min(*tax, pricing{d.TaxRate, true}.taxOn(amount))
	base = min(base, t.Taxed+taxedISC)
	isc := max(min(advancedISC, taxedISC, base), base-t.Taxed)
	t.Taxed, t.ISC, *tax = t.Taxed-(base-isc), t.ISC-isc, *tax-(amount-base)
}

// resolvePrepayment returns the deduction, and the advance if it is the company's own.
func (c *computation) resolvePrepayment(i int, given SalePrepayment) (Prepayment, *Document) {
	if i >= len(c.setting.Advances) || c.setting.Advances[i] == nil {
		return Prepayment{given.Link, orZero(given.Amount)}, nil
	}
	advance := c.setting.Advances[i]
	left := advance.undeducted()
	prepayment := Prepayment{advance.link(), left}
	if given.Amount != nil {
		prepayment.Amount = *given.Amount
	}
	switch {
	case left <= 0:
		c.refuse(prepaymentPointer(i), fault.OutOfRange, "Nothing is left of %s to deduct. Leave it out.", advance.Document.Label())
		prepayment.Amount = 0
	case prepayment.Amount > left:
		c.refuse(prepaymentPointer(i), fault.OutOfRange, "Only %s is left of %s. Deduct that or less.", left, advance.Document.Label())
		prepayment.Amount = 0
	}
	return prepayment, advance.Document
}

// undeducted returns what is left of an advance after credit notes and deductions.
func (r *Related) undeducted() decimal.Money {
	left := r.Document.Totals.Payable
	for _, dependent := range r.Dependents {
		if dependent.Type == CreditNote {
			left -= dependent.Totals.Payable
		}
		for _, prepayment := range dependent.Prepayments {
			if (Name{prepayment.Type, prepayment.Series, prepayment.Number}) == r.Document.Name {
				left -= prepayment.Amount
			}
		}
	}
	return left
}

func prepaymentPointer(i int) string { return "/prepayments/" + strconv.Itoa(i) + "/amount" }

// creditableLines returns the document's lines net of its prepayments, so that
// they add up to its totals. A credit note can say no more than that.
func (d *Document) creditableLines() []Line {
	if d.Totals.Prepaid == 0 {
		return d.Lines
	}
	lines, net := slices.Clone(d.Lines), d.Totals
	reduce := func(total decimal.Money, kind Affectation, weight func(*Line) decimal.Money, set func(*Line, decimal.Money)) {
		var claims []claim
		for i := range lines {
			if l := &lines[i]; l.Affectation == kind && weight(l) > 0 {
				claims = append(claims, claim{line: i, weight: weight(l), most: weight(l)})
			}
		}
		spread(total, claims)
		for _, c := range claims {
			set(&lines[c.line], c.share)
		}
	}
	for _, kind := range paidAffectations {
		reduce(*net.valueOf(kind), kind, func(l *Line) decimal.Money { return l.Value }, func(l *Line, value decimal.Money) { l.Value = value })
	}
	reduce(d.taxedISC(), Taxed, (*Line).excise, func(l *Line, isc decimal.Money) { l.setExcise(l.Excise.scaled(isc)) })
	d.retax(lines)
	return lines
}

// retax shares the document's tax among lines whose base has changed, and restates their unit amounts.
func (d *Document) retax(lines []Line) {
	for i := range lines {
		l := &lines[i]
		l.Value, l.IGV, l.IVAP = l.TaxBase(), 0, 0
	}
	pricing{rate: d.TaxRate}.levy(lines, false, func(decimal.Money) decimal.Money { return d.Totals.IGV + d.Totals.IVAP })
	for i := range lines {
		l := &lines[i]
		l.Value -= l.excise()
		if l.addUp(); !l.Affectation.Free() {
			l.Discount, l.UnitValue, l.UnitPrice = 0, l.NetUnitValue(), (l.Total - l.ICBPER).Decimal().Div(l.Quantity)
		}
	}
}
