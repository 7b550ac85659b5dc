package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// priceLines makes the document's lines from the sale's. Each leaves with its
// amount as its Value, and what discounts took off that amount as its Discount.
// A part of the original's line is left empty.
func (c *computation) priceLines() {
	d := c.document
	d.TaxIncluded = slices.ContainsFunc(c.sale.Lines, func(l SaleLine) bool { return l.UnitPrice != nil })
	d.Lines = make([]Line, len(c.sale.Lines))
	for i := range c.sale.Lines {
		if !c.unsoundLines[i] && !c.sale.Lines[i].isPart() {
			c.priceLine(i, &c.sale.Lines[i], &d.Lines[i])
		}
	}
}

func (c *computation) priceLine(i int, sold *SaleLine, l *Line) {
	l.Description, l.Quantity, l.Unit = sold.Description, orZero(sold.Quantity), sold.Unit
	l.Code, l.SunatCode, l.Affectation = sold.Code, sold.SunatCode, sold.Affectation

	price, field := sold.price()
	gross := l.Quantity.Times(price)
	l.Discount = sold.Discount.of(gross)
	l.Value = gross - l.Discount
	switch {
	case !gross.Fits():
		c.refuseLine(i, field, "Quantity times price is past SUNAT's 12 whole digits. Correct one of them.")
	case price.IsZero() && l.Discount == 0 && sold.ISC == nil && c.sale.Type == CreditNote:
		// Such a line corrects words alone.
	case gross <= 0:
		c.refuseLine(i, field, "Quantity times price comes to 0.00. %s", zeroLineAdvice)
	case l.Value <= 0:
		c.refuseLine(i, "/discount", "A discount of %s leaves nothing of the line's %s. %s", l.Discount, gross, zeroLineAdvice)
	}
	if sold.PlasticBag {
		l.ICBPER = c.bagTax().Times(l.Quantity)
	}
}

// price returns the line's unit price or unit value, and that field's pointer within the line.
func (l *SaleLine) price() (price decimal.Decimal, field string) {
	if l.UnitPrice != nil {
		return *l.UnitPrice, "/unit_price"
	}
	return orZero(l.UnitValue), "/unit_value"
}

// of returns the discount or charge on an amount.
func (a *Adjustment) of(amount decimal.Money) decimal.Money {
	switch {
	case a == nil:
		return 0
	case a.Percent != nil:
		return amount.Percent(*a.Percent)
	}
	return orZero(a.Amount)
}

// bagTax returns the tax on one bag in the document's currency.
func (c *computation) bagTax() decimal.Money {
	inSoles := c.setting.Rates.PlasticBag.On(c.ratesDay).Money()
	return max(1, inSoles.MulDiv(decimal.Int(1), c.exchangeRate("the bag tax")))
}

// shareDiscount takes the global discount off the paid lines.
func (c *computation) shareDiscount() {
	lines := c.document.Lines
	claims := make([]claim, 0, len(lines))
	var sum decimal.Money
	// Kind by kind, so that each total's share is as exact as each line's.
	for _, kind := range paidAffectations {
		for i := range lines {
			if l := &lines[i]; l.Affectation == kind && l.Value > 0 {
				claims = append(claims, claim{line: i, weight: l.Value, most: l.Value - 1})
				sum += l.Value
			}
		}
	}
	discount := c.sale.Discount.of(sum)
	if most := sum - decimal.Money(len(claims)); discount > most {
		c.refuse("/discount", fault.OutOfRange, "The paid lines come to %s, so take off %s at most, not %s. %s", sum, most, discount, zeroLineAdvice)
		return
	}
	spread(discount, claims)
	for _, share := range claims {
		lines[share.line].Value -= share.share
		lines[share.line].Discount += share.share
	}
}

// taxLines turns each line's amount into its value and its taxes.
func (c *computation) taxLines() {
	lines, p := c.document.Lines, c.document.pricing()
	for i := range lines {
		if l, isc := &lines[i], c.sale.Lines[i].ISC; isc != nil && !p.included {
			l.setExcise(isc.on(l.Value, l.Quantity, false))
			l.Value += l.excise()
		}
	}
	p.levy(lines, false, p.taxOn)
	p.levy(lines, true, p.taxOn)

	for i := range lines {
		l, sold := &lines[i], &c.sale.Lines[i]
		if sold.isPart() {
			continue
		}
		if sold.ISC != nil && p.included {
			l.setExcise(sold.ISC.on(l.Value, l.Quantity, true))
		}
		l.Value -= l.excise()
		p.setUnitAmounts(l, sold)
		if l.Discount > 0 {
			l.Discount = max(0, l.Quantity.Times(l.UnitValue)-l.Value)
		}
		l.addUp()
		c.vetLine(i, l)
	}
}

// setUnitAmounts derives the unit value from the unit price, or the reverse.
func (p pricing) setUnitAmounts(l *Line, sold *SaleLine) {
	withTax := hundred
	if l.Affectation.BearsTax() {
		withTax = hundred.Add(p.rate)
	}
	price, _ := sold.price()
	if p.included {
		l.UnitPrice, l.UnitValue = price, price.MulDiv(hundred, withTax)
		if sold.ISC != nil {
			l.UnitValue = sold.ISC.outOf(l.UnitValue)
		}
		return
	}
	l.UnitValue = price
	if sold.ISC != nil {
		price = price.Add(sold.ISC.perUnit(price))
	}
	l.UnitPrice = price.MulDiv(withTax, hundred)
}

// vetLine refuses a line that SUNAT's formats cannot hold.
func (c *computation) vetLine(i int, l *Line) {
	_, field := c.sale.Lines[i].price()
	charged := l.TaxBase() + l.Tax() + l.ICBPER
	switch {
	case l.Excise != nil && l.Value <= 0, l.UnitValue.Sign() < 0:
		c.refuseLine(i, "/isc", "The ISC of %s takes up the whole price, which includes it. Correct the ISC, or price the lines by unit_value.", l.excise())
	case !charged.Fits() || !orZero(l.Excise).Base.Fits() || !l.UnitPrice.Fits() || !charged.Decimal().Div(l.Quantity).Fits():
		c.refuseLine(i, field, "With its taxes, the line is past SUNAT's 12 whole digits. Correct the quantity or the price.")
	case l.Quantity.Cmp(safeQuantity) > 0 && !(near(l.Quantity.Times(l.UnitValue)-l.Discount, l.Value) && l.unitValueHolds()):
		c.refuseLine(i, "/quantity", unitValueTooCoarse)
	}
}

// safeQuantity is a quantity below which ten decimals of a unit value give any line's value.
var safeQuantity = decimal.Int(1_000_000_000)

const unitValueTooCoarse = "With so large a quantity, a unit value of ten decimals misses the line's value by more than is allowed (SUNAT 3271). Use a larger unit."

// NetUnitValue returns the value of one unit after discounts.
func (l *Line) NetUnitValue() decimal.Decimal { return l.Value.Decimal().Div(l.Quantity) }

// unitValueHolds reports whether a note, which has no discounts, can state the line.
func (l *Line) unitValueHolds() bool { return near(l.Quantity.Times(l.NetUnitValue()), l.Value) }

const zeroLineAdvice = `A line must be worth at least 0.01. For a gift, give what it is worth and a free affectation, such as "15" (SUNAT 3105).`
