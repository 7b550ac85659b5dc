package receipt

import (
	"strconv"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// The portions of a sale that an advance can pay for, in the order in which it does.
const (
	taxedPortion = iota
	exemptPortion
	unaffectedPortion
	exportPortion
	portionCount
)

// portions holds an amount, taxes included, for each portion of a sale.
type portions [portionCount]decimal.Money

// portions returns what advances can pay for. That leaves out the service charge,
// the bag tax and the ISC of untaxed lines, for which SUNAT has no deduction.
func (d *Document) portions() portions {
	t := &d.Totals
	return portions{t.Taxed + t.IGV + t.IVAP + d.taxedISC(), t.Exempt, t.Unaffected, t.Export}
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

func (p *portions) sum() (sum decimal.Money) {
	for _, amount := range p {
		sum += amount
	}
	return sum
}

// take removes an amount: first as the advance was itself divided, then in order.
func (p *portions) take(amount decimal.Money, advance portions) {
	whole, seen, wanted, missing := advance.sum(), decimal.Money(0), decimal.Money(0), amount
	for portion := range p {
		seen += advance[portion]
		want := amount.Share(seen, whole) - wanted
		taken := min(want, p[portion])
		p[portion], wanted, missing = p[portion]-taken, wanted+want, missing-taken
	}
	for portion := range p {
		taken := min(missing, p[portion])
		p[portion], missing = p[portion]-taken, missing-taken
	}
}

// deductPrepayments makes the totals, all but Payable, net of the advances.
func (c *computation) deductPrepayments() {
	if len(c.sale.Prepayments) == 0 {
		return
	}
	d, t := c.document, &c.document.Totals
	before := d.portions()
	left := before
	var advancedISC decimal.Money
	for i, given := range c.sale.Prepayments {
		prepayment, advance := c.resolvePrepayment(i, given)
		if room := left.sum(); prepayment.Amount > room {
			c.refuse(prepaymentPointer(i), fault.OutOfRange,
				"Only %s of this sale is left to set an advance against, and this one is %s. Give that amount or less.", room, prepayment.Amount)
			return
		}
		var divided portions
		if advance != nil {
			divided = advance.portions()
			advancedISC += advance.taxedISC().Share(prepayment.Amount, divided.sum())
		}
		left.take(prepayment.Amount, divided)
		t.Prepaid += prepayment.Amount
		d.Prepayments = append(d.Prepayments, prepayment)
	}
	t.Exempt, t.Unaffected, t.Export = left[exemptPortion], left[unaffectedPortion], left[exportPortion]
	d.deductTaxed(before[taxedPortion]-left[taxedPortion], advancedISC)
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
			if prepayment.Name() == r.Document.Name {
				left -= prepayment.Amount
			}
		}
	}
	return left
}

func prepaymentPointer(i int) string { return "/prepayments/" + strconv.Itoa(i) + "/amount" }
