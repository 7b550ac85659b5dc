package simulator

import (
	"strings"

	"github.com/unavez/unavez/internal/decimal"
)

// lineSum adds up what the lines say under one scheme.
type lineSum struct{ value, base, amount decimal.Decimal }

func (b *bill) sumLines(scheme string) (total lineSum) {
	for _, line := range b.lines {
		t := line.taxes.of(scheme)
		if scheme == isc && line.taxes.under(free) {
			continue
		}
		total.base, total.amount = total.base.Add(t.base), total.amount.Add(t.amount)
		if t.base.Sign() > 0 {
			total.value = total.value.Add(line.value)
		}
	}
	return total
}

// global adds up the document's discounts or charges, which do not count on a note.
func (b *bill) global(codes ...string) decimal.Decimal {
	if b.isNote() {
		return zero
	}
	return b.adjustments.of(codes...)
}

// checkAmounts applies the sums in SUNAT's validation rules.
func (b *bill) checkAmounts(v *verdict) {
	onFactura := b.name.Type == "01" || b.isNote() && len(b.originals) > 0 && b.originals[0].Type == "01"
	a := audit{verdict: v, lenient: !onFactura}
	rate := b.checkLines(a)
	for _, scheme := range affectationSchemes {
		a.forbid(b.taxes.of(scheme).scheme == "" && b.sumLines(scheme).base.Sign() > 0, "2638", "Falta el total del tributo "+scheme)
	}
	for _, scheme := range []string{igv, ivap, export, free, exempt, unaffected, isc, bagTax, otherTax} {
		if total := b.taxes.of(scheme); total.scheme != "" {
			b.checkTaxTotal(a, total, rate)
		}
	}
	untaxed := sum(b.taxes.of(export).amount, b.taxes.of(exempt).amount, b.taxes.of(unaffected).amount)
	a.exact(rule{"3000", "3000", "Impuesto de lo no gravado"}, untaxed, zero)
	a.near(rule{"3294", "4301", "Total de tributos"}, b.taxTotal, b.taxes.charged())
	a.near(rule{"3303", "4314", "Redondeo"}, b.totals.rounding, zero)
	if b.isNote() {
		a.near(payableRule, b.totals.payable, sum(b.noteValue(), b.taxes.charged(), b.totals.charges, b.totals.rounding))
		a.forbid(b.name.Type == "07" && b.reason == "13" && !b.totals.payable.IsZero(), "3315", "Una nota de crédito 13 debe sumar cero")
	} else {
		b.checkAdjustments(a)
		b.checkPrepayments(a)
		b.checkInvoiceTotals(a, rate)
	}
	b.checkPaymentTerms(a)
}

var payableRule = rule{"3280", "4312", "Importe total"}

func (b *bill) noteValue() decimal.Decimal {
	return sum(b.taxes.of(igv).base, b.taxes.of(ivap).base, b.taxes.of(export).base, b.taxes.of(exempt).base, b.taxes.of(unaffected).base)
}

func (b *bill) checkTaxTotal(a audit, total tax, rate decimal.Decimal) {
	lines := b.sumLines(total.scheme)
	change := b.global("49").Sub(b.global("02", "04"))
	switch total.scheme {
	case igv:
		if !b.taxes.under(ivap) { // beside IVAP, the discounts are not the IGV's
			a.near(rule{"3277", "4299", "Total gravado"}, total.base, lines.value.Add(change))
			a.near(rule{"3291", "4290", "Total del IGV"}, total.amount, percentOf(lines.base.Add(change).Sub(b.global("20")), rate))
		}
	case ivap:
		a.near(rule{"3293", "4300", "Total afecto al IVAP"}, total.base, lines.value.Add(change))
		a.near(rule{"3295", "4302", "Total del IVAP"}, total.amount, percentOf(lines.base.Add(change), ivapRate))
	case export:
		a.near(rule{"3273", "4295", "Total exportado"}, total.base, lines.value)
	case exempt:
		a.near(rule{"3275", "4297", "Total exonerado"}, total.base, lines.value.Sub(b.global("05")))
	case unaffected:
		a.near(rule{"3274", "4296", "Total inafecto"}, total.base, lines.value.Sub(b.global("06")))
	case free:
		a.near(rule{"3276", "4298", "Total gratuito"}, total.base, lines.value)
		if b.name.Type != "07" {
			a.near(rule{"3302", "4311", "IGV de lo gratuito"}, total.amount, lines.amount)
		}
	case isc:
		a.near(rule{"3296", "4303", "Base del ISC"}, total.base, lines.base)
		a.near(rule{"3298", "4305", "Total del ISC"}, total.amount, lines.amount.Sub(b.global("20")))
	case bagTax:
		a.exact(rule{"3306", "4321", "Total del ICBPER"}, total.amount, lines.amount)
	case otherTax:
		a.near(rule{"3297", "4304", "Base de otros tributos"}, total.base, lines.base)
		a.near(rule{"3299", "4306", "Total de otros tributos"}, total.amount, lines.amount)
	}
}

func (b *bill) checkAdjustments(a audit) {
	for _, adjustment := range b.adjustments {
		switch adjustment.code {
		case "51", "52", "53":
			adjustment.check(a, rule{"2798", "2798", "Percepción"})
			a.forbid(b.currency == "PEN" && adjustment.base.Cmp(b.totals.payable) > 0, "2797", "La base de la percepción supera el importe total")
		case "62":
			adjustment.check(a, rule{"3263", "4322", "Retención"})
			a.forbid(adjustment.base.Cmp(b.totals.payable) > 0, "3264", "La base de la retención supera el importe total")
		default:
			adjustment.check(a, rule{"3307", "4322", "Cargo o descuento global"})
		}
	}
	discounts, charges := b.global("03", "63"), b.global("45", "46", "50")
	for _, line := range b.lines {
		discounts, charges = discounts.Add(line.adjustments.of("01")), charges.Add(line.adjustments.of("48"))
	}
	a.near(rule{"3300", "4307", "Total de descuentos"}, b.totals.discounts, discounts)
	a.near(rule{"3301", "4308", "Total de cargos"}, b.totals.charges, charges)
}

func (b *bill) checkPrepayments(a audit) {
	prepaid := b.totals.prepaid
	if prepaid.Sign() > 0 {
		a.exact(rule{"2509", "2509", "Total de anticipos"}, prepaid, b.prepayments)
		a.forbid(b.global("04", "05", "06").IsZero(), "3287", "Un anticipo necesita su descuento global 04, 05 o 06")
		return
	}
	a.forbid(b.prepayments.Sign() > 0, "3220", "Hay anticipos, pero falta su total")
	a.forbid(b.global("04", "05", "06", "20").Sign() > 0, "3282", "Hay un descuento por anticipo, pero falta el total de anticipos")
}

func (b *bill) checkInvoiceTotals(a audit, rate decimal.Decimal) {
	change := b.global("49").Sub(b.global("02"))
	value := change
	for _, scheme := range []string{igv, ivap, export, exempt, unaffected} {
		value = value.Add(b.sumLines(scheme).value)
	}
	stated, withTaxes := b.totals.value, b.totals.withTaxes
	a.near(rule{"3278", "4309", "Total del valor de venta"}, stated, value)

	// These taxes are computed before prepayments.
	taxed := sum(percentOf(b.sumLines(igv).base.Add(change), rate), b.taxes.of(isc).amount, b.global("20"))
	if rice := b.sumLines(ivap).base; rice.Sign() > 0 {
		taxed = percentOf(rice.Add(change), ivapRate)
	}
	a.near(rule{"3279", "4310", "Total del precio de venta"}, withTaxes, sum(stated, taxed, b.taxes.of(bagTax).amount, b.taxes.of(otherTax).amount))

	added := sum(withTaxes, b.totals.charges, b.totals.rounding)
	a.near(payableRule, b.totals.payable, added.Sub(b.totals.discounts).Sub(b.totals.prepaid))
}

func (b *bill) checkPaymentTerms(a audit) {
	isFactura := b.name.Type == "01"
	a.forbid(isFactura && len(b.terms) == 0, "3244", "Falta la forma de pago")
	var pending, installments decimal.Decimal
	for _, term := range b.terms {
		switch {
		case term.means == "Contado":
			a.forbid(b.name.Type == "07", "3246", "Una nota de crédito no lleva la forma de pago Contado")
		case term.means == "Credito":
			pending = term.amount
			a.forbid(isFactura && pending.Cmp(b.totals.payable) > 0, "3265", "El monto pendiente supera el importe total")
		case strings.HasPrefix(term.means, "Cuota"):
			installments = installments.Add(term.amount)
			a.forbid(isFactura && term.due <= b.issued, "3267", "Una cuota debe vencer después de la emisión")
		}
	}
	if b.buyerType == "6" && b.name.Type != "03" {
		a.exact(rule{"3319", "3319", "Monto pendiente de pago"}, pending, installments)
	}
}
