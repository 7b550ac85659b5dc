package export

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

// A sale's row has its identity, then its amounts, then its links.
var (
	identityHeadings = []heading{
		{"Fecha de emisión", 12}, {"Fecha de vencimiento", 13}, {"Tipo", 6}, {"Comprobante", 17}, {"Serie", 7}, {"Número", 10},
		{"Tipo de doc. del cliente", 12}, {"Doc. del cliente", 16}, {"Cliente", 40}, {"Estado", 14}, {"Tipo de cambio", 9}, {"Moneda", 9},
	}
	amountHeadings = [...]heading{
		{"Exportación", 15}, {"Base gravada", 15}, {"Exonerado", 15}, {"Inafecto", 15}, {"ISC", 13}, {"IGV", 15},
		{"Base del IVAP", 15}, {"IVAP", 13}, {"ICBPER", 11}, {"Recargo al consumo", 13}, {"Redondeo", 11}, {"Importe total", 16},
		{"Op. gratuitas", 15}, {"Retención", 13}, {"Detracción (S/)", 13}, {"Percepción (S/)", 13},
	}
	linkHeadings = []heading{
		{"Fecha del comprobante modificado", 14}, {"Tipo del comprobante modificado", 14}, {"Comprobante modificado", 16}, {"ID externo", 24},
	}
	salesHeadings = slices.Concat(identityHeadings, amountHeadings[:], linkHeadings)
)

func identityCells(d *receipt.Document, status receipt.Status) []cell {
	buyerType, buyerNumber := d.Buyer()
	return []cell{
		date(d.IssueDate), date(d.DueDate), text(d.Type.Code()), text(spanish.TypeName(d.Type)), text(d.Series), integer(d.Number),
		text(buyerType), text(buyerNumber), text(spanish.Buyer(d)), text(spanish.Status(status)), rate(d.ExchangeRate), text(d.Currency),
	}
}

func linkCells(d *receipt.Document, stored *store.Document) []cell {
	if original := d.Reference; original != nil {
		label := receipt.Name{Series: original.Series, Number: original.Number}.Label()
		return []cell{date(original.IssueDate), text(original.Type.Code()), text(label), text(stored.ExternalID)}
	}
	return []cell{{}, {}, {}, text(stored.ExternalID)}
}

// amounts are in the order of amountHeadings. Those before the total add up to it.
type amounts [len(amountHeadings)]decimal.Money

// amountsOf returns what a document adds to the month's sales: less than
// nothing if it is a credit note, and nothing if it is rejected or cancelled.
func amountsOf(d *receipt.Document, status receipt.Status) amounts {
	if status == receipt.Rejected || status == receipt.Cancelled {
		return amounts{}
	}
	t := &d.Totals
	taxed, rice := t.Taxed, decimal.Money(0)
	if d.SellsRice() {
		taxed, rice = rice, taxed
	}
	sale := amounts{
		t.Export, taxed, t.Exempt, t.Unaffected, t.ISC, t.IGV, rice, t.IVAP, t.ICBPER, t.ServiceCharge, t.Rounding, t.Payable,
		t.Free, t.Withholding, t.Detraction, t.Perception,
	}
	if d.Type == receipt.CreditNote {
		for i := range sale {
			sale[i] = -sale[i]
		}
	}
	return sale
}

func (a *amounts) add(other amounts) {
	for i := range a {
		a[i] += other[i]
	}
}

func (a *amounts) cells(shown style) []cell {
	cells := make([]cell, len(a))
	for i, amount := range a {
		cells[i] = cell{shown, amount.String()}
	}
	return cells
}
