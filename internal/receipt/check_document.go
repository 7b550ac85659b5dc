package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// anonymousLimit is the most, in soles, that a boleta may come to without naming its buyer.
const anonymousLimit decimal.Money = 700_00

// check records the problems that show only once the amounts are computed.
func (d *Document) check(sale *Sale, setting *Setting, p *fault.Problems) {
	body := spot{problems: p}
	if payable := d.Totals.Payable; sale.ExpectedTotal != nil && *sale.ExpectedTotal != payable {
		body.refuse("/expected_total", fault.Mismatch,
			"The sale comes to %s, not %s. Note that unit_price includes taxes and unit_value does not; a preview shows each amount.", payable, *sale.ExpectedTotal)
	}
	if d.InBoletaFamily() && !d.Customer.identified() {
		d.checkAnonymous(body)
	}
	if d.Currency != soles {
		d.checkBagTax(body)
	}
	if d.Type.IsNote() {
		d.checkNote(setting, body)
	} else {
		d.checkInstallments(body)
		d.checkLegends(sale, body)
	}
}

func (d *Document) checkAnonymous(body spot) {
	payable := d.Totals.Payable
	if d.Currency != soles {
		payable = payable.Times(d.ExchangeRate)
	}
	switch {
	case d.Currency != soles && d.ExchangeRate.IsZero():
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

func (d *Document) installmentsSum() (sum decimal.Money) {
	for _, installment := range d.Installments {
		sum += installment.Amount
	}
	return sum
}

func (d *Document) checkInstallments(body spot) {
	if len(d.Installments) == 0 || slices.ContainsFunc(d.Installments, func(i Installment) bool { return i.Amount <= 0 }) {
		return // the sum of amounts that are already refused says nothing
	}
	if sum := d.installmentsSum(); sum != d.Totals.NetPending {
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

// checkNote holds the reason against the lines that a credit note takes from its original.
func (d *Document) checkNote(setting *Setting, body spot) {
	if d.Type != CreditNote || setting.Original == nil {
		return
	}
	original := setting.Original.Document
	if sum := d.installmentsSum(); sum > original.Totals.Payable {
		body.refuse("/installments", fault.OutOfRange, "The installments add up to %s, more than the %s of %s (SUNAT 3320).", sum, original.Totals.Payable, original.Label())
	}
	switch {
	case d.ReasonCode == exportReason && d.Lines[0].Affectation != Export:
		body.refuse("/reason_code", fault.Mismatch, "Reason 11 adjusts an export, and %s is none (SUNAT 2642).", original.Label())
	case d.ReasonCode == riceReason && !d.SellsRice():
		body.refuse("/reason_code", fault.Mismatch, "Reason 12 adjusts rice under IVAP, and %s has none (SUNAT 2644).", original.Label())
	}
}
