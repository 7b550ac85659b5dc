package spanish

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// RowKind says how a row bears on a document's total.
type RowKind string

const (
	// Memo is for information: the addends already allow for it.
	Memo RowKind = "memo"
	// Addend rows add up to the Total row.
	Addend RowKind = "addend"
	Total  RowKind = "total"
	// Payment rows follow the total and say what changes hands.
	Payment RowKind = "payment"
)

// Row is one labelled amount among a document's totals.
type Row struct {
	Kind     RowKind
	Label    string
	Currency string
	Amount   decimal.Money
}

// Value is the row's amount with its symbol.
func (r Row) Value() string { return Money(r.Currency, r.Amount) }

// Totals lists a document's totals in reading order, leaving out those that do not apply.
func Totals(d *receipt.Document) []Row {
	t, rate := d.Totals, " ("+Percent(d.TaxRate)+")"
	discounts := "Descuentos aplicados"
	if t.IGV+t.IVAP != 0 {
		discounts = "Descuentos (sin impuestos)"
	}
	var beforeAdvances decimal.Money
	if t.Prepaid != 0 {
		beforeAdvances = t.Payable + t.Prepaid - t.ServiceCharge - t.Rounding
	}
	rows := []Row{
		{Memo, "Op. gratuitas", d.Currency, t.Free},
		{Memo, discounts, d.Currency, t.Discount},
		{Memo, "Suma de los ítems", d.Currency, beforeAdvances},
		{Memo, "Anticipos aplicados", d.Currency, -t.Prepaid},
		{Addend, "Op. gravadas", d.Currency, t.Taxed},
		{Addend, "Op. exoneradas", d.Currency, t.Exempt},
		{Addend, "Op. inafectas", d.Currency, t.Unaffected},
		{Addend, "Exportación", d.Currency, t.Export},
		{Addend, "ISC", d.Currency, t.ISC},
		{Addend, "IGV" + rate, d.Currency, t.IGV},
		{Addend, "IVAP" + rate, d.Currency, t.IVAP},
		{Addend, "ICBPER", d.Currency, t.ICBPER},
		{Addend, "Recargo al consumo", d.Currency, t.ServiceCharge},
		{Addend, "Redondeo", d.Currency, t.Rounding},
		{Total, "Importe total", d.Currency, t.Payable},
	}
	return slices.DeleteFunc(append(rows, paymentRows(d)...), func(row Row) bool {
		return row.Amount == 0 && row.Kind != Total
	})
}

func paymentRows(d *receipt.Document) []Row {
	var rows []Row
	t := d.Totals
	if detraction := d.Detraction; detraction != nil {
		terms := Percent(detraction.Percent)
		// The deposit is in soles, but the row must subtract from a total in the document's currency.
		if d.Currency != receipt.Soles {
			terms += ", " + Money(receipt.Soles, detraction.Amount)
		}
		rows = append(rows, Row{Payment, "Detracción (" + terms + ")", d.Currency, t.NetPending + t.Withholding - t.Payable})
	}
	rows = append(rows, Row{Payment, "Retención (" + Percent(receipt.WithholdingPercent) + ")", d.Currency, -t.Withholding})
	if d.Detraction != nil || t.Withholding != 0 {
		rows = append(rows, Row{Payment, "Neto a pagar", d.Currency, t.NetPending})
	}
	if perception := d.Perception; perception != nil {
		rows = append(rows,
			Row{Payment, "Percepción (" + Percent(perception.Percent) + ")", receipt.Soles, perception.Amount},
			Row{Payment, "Total con percepción", receipt.Soles, perception.Total})
	}
	return rows
}
