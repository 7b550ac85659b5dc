package pdf

import (
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// lineRemarks is the small print under a description: its codes and any unusual tax treatment.
func lineRemarks(line *receipt.Line) []string {
	var remarks []string
	if line.Code != "" {
		remarks = append(remarks, "Cód. "+line.Code)
	}
	if line.SunatCode != "" {
		remarks = append(remarks, "Cód. SUNAT "+line.SunatCode)
	}
	switch {
	case line.Affectation.Free():
		remarks = append(remarks, "Gratuito (valor referencial)")
	case line.Affectation == receipt.Exempt:
		remarks = append(remarks, "Exonerado")
	case line.Affectation == receipt.Unaffected:
		remarks = append(remarks, "Inafecto")
	}
	return remarks
}

func joined(remarks []string) string { return strings.Join(remarks, " · ") }

// unitFigure writes a unit price or value. One that came of a division has ten
// decimals, and keeps only as many as give the same amount for the quantity.
func unitFigure(price, quantity decimal.Decimal) string {
	const mostTyped = 6
	if price.Round(mostTyped) == price {
		return spanish.Price(price)
	}
	amount, places := price.Times(quantity), 2
	for places < decimal.Places && price.Round(places).Times(quantity) != amount {
		places++
	}
	return spanish.Price(price.Round(places))
}

// lineTaxes are what a line adds to its value, in the order in which they are charged.
var lineTaxes = []struct {
	name string
	of   func(*receipt.Line) decimal.Money
}{
	{"ISC", func(l *receipt.Line) decimal.Money { return l.ISC }},
	{"IGV", func(l *receipt.Line) decimal.Money { return l.IGV }},
	{"IVAP", func(l *receipt.Line) decimal.Money { return l.IVAP }},
	{"ICBPER", func(l *receipt.Line) decimal.Money { return l.ICBPER }},
}
