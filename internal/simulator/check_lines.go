package simulator

import (
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
)

var (
	// igvRates are the general rate and the restaurants' of 2025, 2026 and 2027. Any
	// date may use any, since notes keep old rates and SUNAT has switched late.
	igvRates = []decimal.Decimal{decimal.Int(18), decimal.Int(10), decimal.Must("10.5"), decimal.Int(15)}
	ivapRate = decimal.Int(4)
	// untaxedBase is the largest base whose tax may round to nothing.
	untaxedBase = decimal.Must("0.06")
)

// checkLines returns the IGV rate that the lines use.
func (b *bill) checkLines(a audit) (rate decimal.Decimal) {
	hasRice := slices.ContainsFunc(b.lines, func(line billLine) bool { return line.taxes.under(ivap) })
	for i, line := range b.lines {
		a.line = i + 1
		b.checkLineValue(a, line)
		for _, t := range line.taxes {
			line.checkTax(a, t)
			if t.base.Sign() <= 0 || t.affectation == "" {
				continue
			}
			a.forbid(hasRice && t.affectation != "17", "2644", "El IVAP no se mezcla con otras afectaciones")
			a.forbid(isExport(b.operation) && t.affectation != "40", "2642", "Una exportación solo lleva la afectación 40")
			if bearsTax(t.affectation) && t.affectation != "17" {
				if rate.IsZero() {
					rate = t.percent
				}
				a.forbid(t.percent != rate || !slices.Contains(igvRates, rate), "3462", "Las líneas deben llevar una sola tasa de IGV, y vigente")
			}
		}
		a.near(rule{"3292", "4293", "Tributos de la línea"}, line.taxTotal, line.taxes.charged())
	}
	return rate
}

func isExport(operation string) bool { return strings.HasPrefix(operation, "020") }

func bearsTax(affectation string) bool { return strings.HasPrefix(affectation, "1") }

func (b *bill) checkLineValue(a audit, line billLine) {
	a.forbid(!b.isNote() && line.quantity.Sign() <= 0, "2024", "La cantidad debe ser mayor que cero")
	a.forbid(!b.isNote() && !slices.ContainsFunc(affectationSchemes, line.taxes.under), "3105", "La línea no tiene base imponible")
	unit := line.unitValue
	if line.taxes.under(free) {
		a.forbid(unit.Sign() > 0, "2640", "Una línea gratuita no lleva valor unitario")
		unit = line.reference
	} else if b.name.Type != "07" && line.quantity.Sign() > 0 {
		a.forbid(line.reference.Sign() > 0, "3224", "Solo una línea gratuita lleva valor referencial")
		paid := sum(line.value, line.taxTotal, line.adjustments.of("48")).Sub(line.adjustments.of("01"))
		a.near(rule{"3270", "4287", "Precio unitario"}, line.price, paid.Div(line.quantity))
	}
	value := unit.Mul(line.quantity)
	if !b.isNote() { // SUNAT defines no discounts on notes
		value = value.Sub(line.adjustments.of("00")).Add(line.adjustments.of("47"))
		for _, adjustment := range line.adjustments {
			adjustment.check(a, rule{"3290", "4289", "Cargo o descuento de la línea"})
		}
	}
	a.near(rule{"3271", "4288", "Valor de venta de la línea"}, line.value, value)
}

func (j adjustment) check(a audit, r rule) {
	if j.factor.Sign() > 0 {
		a.near(r, j.amount, j.base.Mul(j.factor))
	}
}

func (line billLine) checkTax(a audit, t tax) {
	a.forbid(t.scheme != bagTax && !t.hasPercent, "2992", "Falta la tasa del tributo "+t.scheme)
	computed := percentOf(t.base, t.percent)
	switch t.scheme {
	case isc:
		a.forbid(t.base.Sign() > 0 && t.percent.IsZero(), "3104", "Falta la tasa del ISC")
		a.near(rule{"3108", "3108", "ISC de la línea"}, t.amount, computed)
	case otherTax:
		a.near(rule{"3109", "3109", "Otros tributos de la línea"}, t.amount, computed)
	case bagTax:
		if t.bags.Sign() > 0 {
			a.exact(rule{"3236", "3236", "Cantidad de bolsas"}, t.bags, line.quantity)
			a.exact(rule{"4318", "4318", "ICBPER de la línea"}, t.amount, t.bags.Mul(t.perBag).Round(2))
		}
	default:
		line.checkBase(a, t)
		if bearsTax(t.affectation) {
			a.forbid(t.amount.IsZero() && t.base.Cmp(untaxedBase) > 0, "3111", "Una línea gravada debe llevar impuesto")
			a.near(rule{"3103", "3103", "IGV o IVAP de la línea"}, t.amount, computed)
		} else {
			a.forbid(!t.amount.IsZero(), "3110", "Una línea no gravada no lleva impuesto")
		}
	}
}

func (line billLine) checkBase(a audit, t tax) {
	base := rule{"3272", "4294", "Base imponible de la línea"}
	switch {
	case t.base.IsZero() && len(line.taxes) > 1:
		// Some senders list, at zero, a scheme that does not apply to the line.
	case line.taxes.under(isc):
		a.near(base, t.base, line.value.Add(line.taxes.of(isc).amount))
	default:
		a.exact(base, t.base, line.value)
	}
}
