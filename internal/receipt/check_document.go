package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// anonymousLimit is the most, in soles, that a boleta may come to without naming its buyer.
const anonymousLimit decimal.Money = 700_00

// check records the problems that show only once the amounts are computed.
func (d *Document) check(sale *Sale, p *fault.Problems) {
	body := spot{problems: p}
	if payable := d.Totals.Payable; sale.ExpectedTotal != nil && *sale.ExpectedTotal != payable {
		body.refuse("/expected_total", fault.Mismatch,
			"The sale comes to %s, not %s. Note that unit_price includes taxes and unit_value does not; a preview shows each amount.", payable, *sale.ExpectedTotal)
	}
	if d.InBoletaFamily() && !d.Customer.identified() {
		d.checkAnonymous(body)
	}
	if d.Currency != Soles {
		d.checkBagTax(body)
	}
	if !d.Type.IsNote() {
		d.checkInstallments(sale, body)
		d.checkLegends(sale, body)
	}
}

func (d *Document) checkAnonymous(body spot) {
	payable := d.Totals.Payable
	if d.Currency != Soles {
		payable = payable.Times(d.ExchangeRate)
	}
	switch {
	case d.Currency != Soles && d.ExchangeRate.IsZero():
		body.refuse("/exchange_rate", fault.Required,
			`Give the soles that one %s is worth, as in "3.750", or name the buyer: a boleta may be anonymous only up to S/ %s (SUNAT 2514).`, d.Currency, anonymousLimit)
	case payable > anonymousLimit:
		body.refuse("/customer", fault.Required,
			"Above S/ %s a boleta or its note names the buyer: give id_type, id_number and name. This one comes to S/ %s (SUNAT 2514).", anonymousLimit, payable)
	}
}

// checkBagTax refuses a currency so small that the tax on one bag has more digits than SUNAT takes.
func (d *Document) checkBagTax(body spot) {
	const mostPerBag decimal.Money = 999_99
	for i := range d.Lines {
		if line := &d.Lines[i]; line.ICBPER > 0 && line.ICBPER > mostPerBag.Times(line.Quantity) {
			body.item("/lines", i).refuse("/plastic_bag", fault.OutOfRange,
				"In %s the tax on one bag passes %s. Check exchange_rate, or sell the bags in soles (SUNAT 2892).", d.Currency, mostPerBag)
		}
	}
}

func (d *Document) checkInstallments(sale *Sale, body spot) {
	if len(d.Installments) == 0 || slices.ContainsFunc(d.Installments, func(i Installment) bool { return i.Amount <= 0 }) {
		return // the sum of amounts that are already refused says nothing
	}
	if sum := sale.installmentsSum(); sum != d.Totals.NetPending {
		body.refuse("/installments", fault.Mismatch,
			"The installments add up to %s; make that %s, the total less any detraction and withholding (SUNAT 3265, 3319).", sum, d.Totals.NetPending)
	}
}

// exemptLegends are the legends that declare an exemption, with SUNAT's code for a sale that has none.
var exemptLegends = map[string]string{"2001": "3283", "2002": "3284", "2003": "3285", "2008": "3289"}

func (d *Document) checkLegends(sale *Sale, body spot) {
	for i, legend := range sale.Legends {
		at := body.item("/legends", i)
		if sunat := exemptLegends[legend.Code]; sunat != "" && d.Totals.Exempt <= 0 {
			at.refuse("/code", fault.Mismatch, `Legend %s needs an exempt total: give a line affectation "20", or remove it (SUNAT %s).`, legend.Code, sunat)
		}
		if legend.Code == "1002" && d.Totals.Free <= 0 {
			at.refuse("/code", fault.Mismatch, "Legend 1002 needs a free line; remove it (SUNAT 2416).")
		}
	}
}
