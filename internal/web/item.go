package web

import (
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// item is a document's line in words. A template would take much longer over 999 of them.
type item struct{ Description, Remark, Quantity, Price, Amount string }

// items shows prices as they were given: with taxes or without.
func items(d *receipt.Document) []item {
	shown := make([]item, len(d.Lines))
	for i, line := range d.Lines {
		price, amount := pricedAsGiven(d, line)
		var remarks []string
		if line.Code != "" {
			remarks = append(remarks, line.Code)
		}
		if line.Affectation.Free() {
			remarks, amount = append(remarks, "Gratuito"), 0
		} else if line.Discount != 0 {
			remarks = append(remarks, "Con descuento")
		}
		quantity := spanish.Number(line.Quantity)
		if line.Unit != "NIU" {
			quantity += " " + strings.ToLower(receipt.Units.Name(line.Unit))
		}
		shown[i] = item{line.Description, strings.Join(remarks, " · "), quantity, spanish.Price(price), spanish.Amount(amount)}
	}
	return shown
}

// pricedAsGiven returns a line's unit price and its amount after discounts, both in the terms of the sale.
func pricedAsGiven(d *receipt.Document, line receipt.Line) (decimal.Decimal, decimal.Money) {
	if d.TaxIncluded {
		return line.UnitPrice, line.Total - line.ICBPER
	}
	return line.UnitValue, line.Value
}
