package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// WithholdingPercent is the part of the total that a withholding agent keeps.
var WithholdingPercent = decimal.Int(3)

// perceptionPercents are the regimes of catalog 53.
var perceptionPercents = map[string]decimal.Decimal{"51": decimal.Int(2), "52": decimal.Int(1), "53": decimal.Must("0.5")}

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
