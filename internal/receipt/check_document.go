package receipt

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// anonymousLimit is the most, in soles, that a boleta may come to without naming its buyer.
const anonymousLimit decimal.Money = 700_00

// check records the problems that show only once the amounts are computed.
func (d *Document) check(sale *Sale, setting *Setting, p *fault.Problems) {
	body := spot{problems: p}
	d.checkLines(sale, body)
	d.checkTotal(sale, body)
	d.checkDeductions(body)
	if d.Type.IsNote() {
		d.checkNote(setting, body)
	} else {
		d.checkInstallments(body)
		d.checkLegends(sale, body)
	}
}

// checkLines refuses a line that rounding or discounts leave worth nothing.
func (d *Document) checkLines(sale *Sale, body spot) {
	if d.Type == CreditNote {
		return
	}
	for i := range min(len(d.Lines), len(sale.Lines)) {
		if d.Lines[i].Value > 0 {
			continue
		}
		at, line := body.item("/lines", i), &sale.Lines[i]
		switch {
		case line.Discount != nil:
			at.refuse("/discount", fault.OutOfRange, "%s", zeroLineAdvice)
		case sale.Discount != nil && d.Lines[i].Discount > 0:
			body.refuse("/discount", fault.OutOfRange, "The discount leaves nothing of line %d. %s", i+1, zeroLineAdvice)
			return
		case line.UnitValue != nil:
			at.refuse("/unit_value", fault.OutOfRange, "%s", zeroLineAdvice)
		default:
			at.refuse("/unit_price", fault.OutOfRange, "%s", zeroLineAdvice)
		}
	}
}

func (d *Document) checkTotal(sale *Sale, body spot) {
	payable := d.Totals.Payable
	if payable < 0 && d.Totals.Rounding < 0 {
		body.refuse("/rounding", fault.OutOfRange, "The rounding takes the total below zero (SUNAT 2062).")
	}
	if sale.ExpectedTotal != nil && *sale.ExpectedTotal != payable {
		body.refuse("/expected_total", fault.Mismatch,
			"The sale comes to %s, not %s. Note that unit_price includes taxes and unit_value does not; a preview shows each amount.", payable, *sale.ExpectedTotal)
	}
	if !d.InBoletaFamily() || d.Customer.identified() {
		return
	}
	if d.Currency != "PEN" {
		payable = payable.Times(d.ExchangeRate)
	}
	if payable > anonymousLimit {
		body.refuse("/customer", fault.Required, "Above S/ %s a boleta or its note names the buyer: give id_type, id_number and name. This one comes to S/ %s (SUNAT 2514).", anonymousLimit, payable)
	}
}

// checkDeductions refuses a detraction, withholding or perception that comes to nothing or to too much.
func (d *Document) checkDeductions(body spot) {
	if d.Detraction != nil && d.Detraction.Amount <= 0 {
		body.refuse("/detraction", fault.OutOfRange, "The detraction comes to 0.00; leave it out (SUNAT 3037).")
	}
	if d.Detraction != nil && d.Totals.NetPending < 0 {
		body.refuse("/detraction", fault.OutOfRange, "The detraction is more than the buyer owes; lower it.")
	}
	if d.Perception != nil && d.Perception.Amount <= 0 {
		body.refuse("/perception", fault.OutOfRange, "The perception comes to 0.00; leave it out (SUNAT 2968, 3233).")
	}
}

func (d *Document) installmentsSum() (sum decimal.Money) {
	for _, installment := range d.Installments {
		sum += installment.Amount
	}
	return sum
}

func (d *Document) checkInstallments(body spot) {
	if sum := d.installmentsSum(); len(d.Installments) > 0 && sum != d.Totals.NetPending {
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
	for i := range d.Lines {
		switch affectation := d.Lines[i].Affectation; {
		case d.ReasonCode == "11" && affectation != Export:
			body.refuse("/reason_code", fault.Mismatch, "Reason 11 adjusts an export, and %s is none (SUNAT 2642).", original.Label())
		case d.ReasonCode == "12" && affectation != Rice:
			body.refuse("/reason_code", fault.Mismatch, "Reason 12 adjusts rice under IVAP, and %s has none (SUNAT 2644).", original.Label())
		case d.ReasonCode != "12" && affectation == Rice:
			body.refuse("/reason_code", fault.Mismatch, "%s", riceNoteAdvice)
		default:
			continue
		}
		return
	}
}
