// Package receipttest makes valid sales at random, and a company to issue them.
package receipttest

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// Setting returns a company with the usual series, at a fixed moment.
func Setting() *receipt.Setting {
	return &receipt.Setting{
		Now: time.Date(2027, time.January, 2, 10, 30, 0, 0, receipt.Lima),
		Issuer: receipt.Issuer{
			RUC: "20123456786", LegalName: "COMERCIAL DE EJEMPLO S.A.C.", TradeName: "Tienda de Ejemplo", TaxRegime: receipt.General,
			Address: receipt.Address{Street: "Av. Ejemplo 123", Ubigeo: "150101", District: "Lima", Province: "Lima", Department: "Lima"},
		},
		Series: []receipt.Series{
			{Type: receipt.Factura, Name: "F001"}, {Type: receipt.Boleta, Name: "B001"},
			{Type: receipt.CreditNote, Name: "FC01"}, {Type: receipt.CreditNote, Name: "BC01"},
			{Type: receipt.DebitNote, Name: "FD01"}, {Type: receipt.DebitNote, Name: "BD01"},
		},
		Rates: receipt.DefaultRates(),
	}
}

// Accepted returns a document as the original or the advance of another. Its id is its label.
func Accepted(d *receipt.Document) *receipt.Related {
	return &receipt.Related{ID: d.Label(), Status: receipt.Accepted, Document: d}
}
