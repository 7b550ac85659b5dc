package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// computeAmounts fills in the lines and totals, and reports whether they are whole.
func (c *computation) computeAmounts() bool {
	d := c.document
	switch {
	case c.sale.reschedules():
		c.reschedule()
	case c.sale.creditsParts():
		c.creditParts()
	default:
		c.sell()
	}
	if c.unsound || c.exceeds != nil {
		return false
	}
	if d.Type == CreditNote && c.original != nil {
		c.capCredit()
	}
	c.settle()
	if c.unsound {
		return false
	}
	d.AmountInWords = amountInWords(d.Totals.Payable, d.Currency)
	c.addLegends()
	return true
}

// sell computes a document whose lines have prices of their own.
func (c *computation) sell() {
	d, t := c.document, &c.document.Totals
	c.priceLines()
	if c.unsound || len(d.Lines) == 0 {
		c.unsound = true
		return
	}
	c.chooseRate()
	if c.sale.Discount != nil {
		if c.shareDiscount(); c.unsound {
			return
		}
	}
	if c.taxLines(); c.unsound {
		return
	}
	if c.sumLines(); c.unsound {
		return
	}
	t.ServiceCharge = c.sale.ServiceCharge.of(t.Value())
	c.deductPrepayments()
	t.Rounding = c.sale.Rounding
	t.Payable += t.ServiceCharge + t.Rounding - t.Prepaid
	switch {
	case !t.Payable.Fits() || !t.ServiceCharge.Fits():
		c.refuse("/lines", fault.OutOfRange, totalTooLarge)
	case t.Payable < 0 && !c.unsound:
		c.refuse("/rounding", fault.OutOfRange, "The rounding takes the total below zero. Round by %s at most.", t.Payable-t.Rounding)
	}
}

const totalTooLarge = "The total is past SUNAT's 12 whole digits. Correct the amounts, or split the sale."

// chooseRate sets the document's one rate. A note keeps its original's.
func (c *computation) chooseRate() {
	d := c.document
	regime := d.Issuer.TaxRegime
	if c.original != nil {
		if c.original.SellsRice() == d.SellsRice() {
			d.TaxRate = c.original.TaxRate
			return
		}
		regime = c.original.Issuer.TaxRegime
	}
	d.TaxRate = c.setting.Rates.tax(regime, d.SellsRice()).On(c.ratesDay)
}

// sumLines sets the totals to the sums of the lines.
func (c *computation) sumLines() {
	d, t := c.document, &c.document.Totals
	*t = d.LineTotals()
	var taxBase, exciseBase decimal.Money
	for i := range d.Lines {
		l := &d.Lines[i]
		if l.bearsTax(false) {
			taxBase += l.TaxBase()
		}
		exciseBase += orZero(l.Excise).Base
	}
	switch {
	case !max(t.Payable, t.Free, t.FreeIGV, t.Discount, exciseBase).Fits():
		c.refuse("/lines", fault.OutOfRange, totalTooLarge)
	case !near(taxBase.Percent(d.TaxRate), t.IGV+t.IVAP):
		c.refuse("/lines", fault.OutOfRange, "So many lines are worth only cents that their taxes cannot add up to the document's (SUNAT 3111, 3291). Merge them.")
	}
}

// addLegends adds the legends that follow from the amounts.
func (c *computation) addLegends() {
	d := c.document
	add := func(code string, due bool) {
		if due && !slices.ContainsFunc(d.Legends, func(legend Legend) bool { return legend.Code == code }) {
			d.Legends = append(d.Legends, Legend{code, Legends.Name(code)})
		}
	}
	add("1002", d.Totals.Free > 0 && d.Totals.Value() == 0 && d.Totals.Prepaid == 0 && !d.Type.IsNote())
	add("2000", d.Perception != nil)
	add("2006", d.Detraction != nil)
	add("2007", d.SellsRice())
}
