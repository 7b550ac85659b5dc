package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

const soles = "PEN"

// WithholdingPercent is the part of the total that a withholding agent keeps.
var WithholdingPercent = decimal.Int(3)

// perceptionPercents are the regimes of catalog 53.
var perceptionPercents = map[string]decimal.Decimal{"51": decimal.Int(2), "52": decimal.Int(1), "53": decimal.Must("0.5")}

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

// SellsRice reports whether the document bears IVAP, whose lines mix with no others.
func (d *Document) SellsRice() bool { return len(d.Lines) > 0 && d.Lines[0].Affectation == Rice }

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

// settle works out what is paid to the tax authority rather than to the seller.
func (c *computation) settle() {
	d, t := c.document, &c.document.Totals
	t.NetPending = t.Payable
	if c.sale.Withholding {
		t.Withholding = t.Payable.Percent(WithholdingPercent)
		t.NetPending -= t.Withholding
		c.needAmount("/withholding", t.Withholding)
	}
	if given := c.sale.Detraction; given != nil {
		c.detract(given)
	}
	if given := c.sale.Perception; given != nil {
		base, percent := t.Payable.Times(c.exchangeRate("the perception")), perceptionPercents[given.Code]
		t.Perception = base.Percent(percent)
		d.Perception = &Perception{given.Code, percent, base, t.Perception, base + t.Perception}
		c.needAmount("/perception", t.Perception, d.Perception.Total)
	}
	if c.sale.reschedules() {
		t.NetPending = c.sale.installmentsSum()
	}
}

func (c *computation) detract(given *SaleDetraction) {
	t, percent, rate := &c.document.Totals, orZero(given.Percent), c.exchangeRate("the detracción")
	inCurrency := t.Payable.Percent(percent)
	t.Detraction = t.Payable.Percent(percent.Mul(rate))
	if given.Amount != nil {
		t.Detraction, inCurrency = *given.Amount, given.Amount.MulDiv(decimal.Int(1), rate)
	}
	t.NetPending -= inCurrency
	c.document.Detraction = &Detraction{given.Code, percent, given.Account, t.Detraction}
	if c.needAmount("/detraction", t.Detraction); t.NetPending < 0 && !c.unsound {
		c.refuse("/detraction/amount", fault.OutOfRange, "The detracción is more than the buyer owes, which is %s in soles. Lower it.", (t.Payable - t.Withholding).Times(rate))
	}
}

// needAmount refuses a part of the total that SUNAT's formats cannot hold.
func (c *computation) needAmount(pointer string, amounts ...decimal.Money) {
	switch {
	case c.unsound:
	case slices.Min(amounts) <= 0:
		c.refuse(pointer, fault.NotAllowed, "On a total of %s this comes to 0.00 (SUNAT 2968, 3037). Leave it out.", c.document.Totals.Payable)
	case !slices.Max(amounts).Fits():
		c.refuse(pointer, fault.OutOfRange, "In soles this is past SUNAT's 12 whole digits. Correct the amounts or the exchange rate.")
	}
}

// exchangeRate returns the soles in one unit of the currency, for a sum that is set in soles.
func (c *computation) exchangeRate(sum string) decimal.Decimal {
	d := c.document
	switch {
	case d.Currency == soles:
	case d.ExchangeRate.Sign() > 0:
		return d.ExchangeRate
	case c.hasProblemAt("/exchange_rate") || c.hasProblemAt("/currency"):
		c.unsound = true
	default:
		c.refuse("/exchange_rate", fault.Required, "Give the soles that one %s is worth, as in \"3.750\": %s is set in soles.", d.Currency, sum)
	}
	return decimal.Int(1)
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
