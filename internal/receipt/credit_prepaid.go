package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
)

// creditableLines returns the document's lines net of its prepayments, so that
// they add up to its totals. A credit note can say no more than that.
func (d *Document) creditableLines() []Line {
	if d.Totals.Prepaid == 0 {
		return d.Lines
	}
	lines, net := slices.Clone(d.Lines), d.Totals
	reduce := func(total decimal.Money, kind Affectation, weight func(*Line) decimal.Money, set func(*Line, decimal.Money)) {
		var claims []claim
		for i := range lines {
			if l := &lines[i]; l.Affectation == kind && weight(l) > 0 {
				claims = append(claims, claim{line: i, weight: weight(l), most: weight(l)})
			}
		}
		spread(total, claims)
		for _, c := range claims {
			set(&lines[c.line], c.share)
		}
	}
	for _, kind := range paidAffectations {
		reduce(*net.valueOf(kind), kind, func(l *Line) decimal.Money { return l.Value }, func(l *Line, value decimal.Money) { l.Value = value })
	}
	reduce(d.taxedISC(), Taxed, (*Line).excise, func(l *Line, isc decimal.Money) { l.setExcise(l.Excise.scaled(isc)) })
	d.retax(lines)
	return lines
}

// retax shares the document's tax among lines whose base has changed, and restates their unit amounts.
func (d *Document) retax(lines []Line) {
	for i := range lines {
		l := &lines[i]
		l.Value, l.IGV, l.IVAP = l.TaxBase(), 0, 0
	}
	pricing{rate: d.TaxRate}.levy(lines, false, func(decimal.Money) decimal.Money { return d.Totals.IGV + d.Totals.IVAP })
	for i := range lines {
		l := &lines[i]
		l.Value -= l.excise()
		if l.addUp(); !l.Affectation.Free() {
			l.Discount, l.UnitValue, l.UnitPrice = 0, l.NetUnitValue(), (l.Total - l.ICBPER).Decimal().Div(l.Quantity)
		}
	}
}
