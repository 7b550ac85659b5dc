package ubl

import (
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

func (w *writer) lines(d *receipt.Document, names *layout) {
	for i := range d.Lines {
		l := &d.Lines[i]
		// A note has no discounts: its unit value is net of them.
		unitValue, discount := l.UnitValue, l.Discount
		if d.Type.IsNote() {
			unitValue, discount = l.NetUnitValue(), 0
		}

		w.open(names.line)
		w.integer("cbc:ID", int64(i+1))
		w.number(names.quantity, l.Quantity, 0, attr{"unitCode", l.Unit})
		w.amount("cbc:LineExtensionAmount", l.Value)
		if l.Affectation.Free() {
			w.referencePrice("02", unitValue)
			unitValue = decimal.Decimal{}
		} else {
			w.referencePrice("01", l.Total.Decimal().Div(l.Quantity))
		}
		w.adjustment(adjustment{code: "00", amount: discount, base: l.Value + discount})
		w.lineTaxes(l, d.TaxRate)
		w.item(l, d.Type.IsNote())
		w.price("cac:Price/cbc:PriceAmount", unitValue)
		w.close()
	}
}

// referencePrice writes a price of catalog 16: what a unit costs with its taxes, or would cost if it were not free.
func (w *writer) referencePrice(code string, price decimal.Decimal) {
	w.open("cac:PricingReference/cac:AlternativeConditionPrice")
	w.price("cbc:PriceAmount", price)
	w.text("cbc:PriceTypeCode", code)
	w.close()
}

func (w *writer) lineTaxes(l *receipt.Line, rate decimal.Decimal) {
	if !l.Affectation.BearsTax() {
		rate = decimal.Decimal{}
	}
	w.open("cac:TaxTotal")
	// SUNAT counts a free line's ISC here, though not its IGV (3292).
	w.amount("cbc:TaxAmount", l.TaxBase()-l.Value+l.IGV+l.IVAP+l.ICBPER)

	w.openSubtotal(l.TaxBase(), l.Tax())
	w.number("cbc:Percent", rate, 0, attr{})
	w.text("cbc:TaxExemptionReasonCode", string(l.Affectation))
	w.closeSubtotal(l.Affectation.Scheme())

	if e := l.Excise; e != nil {
		w.openSubtotal(e.Base, e.Amount)
		w.number("cbc:Percent", e.Rate, 0, attr{})
		w.text("cbc:TierRange", e.System)
		w.closeSubtotal(receipt.SchemeISC)
	}
	if l.ICBPER > 0 {
		w.open("cac:TaxSubtotal")
		w.amount("cbc:TaxAmount", l.ICBPER)
		w.number("cbc:BaseUnitMeasure", l.Quantity, 0, attr{"unitCode", "NIU"})
		w.open("cac:TaxCategory")
		w.amount("cbc:PerUnitAmount", l.ICBPER.MulDiv(decimal.Int(1), l.Quantity))
		w.closeSubtotal(receipt.SchemeICBPER)
	}
	w.close()
}

func (w *writer) item(l *receipt.Line, onNote bool) {
	description := l.Description
	if onNote {
		// SUNAT observes a note's description whose first line is short (4084).
		description = padded(strings.ReplaceAll(description, "\n", " "))
	}
	w.open("cac:Item")
	w.text("cbc:Description", description)
	w.optional("cac:SellersItemIdentification/cbc:ID", l.Code)
	w.optional("cac:CommodityClassification/cbc:ItemClassificationCode", l.SunatCode)
	w.close()
}
