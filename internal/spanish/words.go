// Package spanish holds the words and formats that shop staff and buyers read,
// as they are written in Peru.
package spanish

import "github.com/unavez/unavez/internal/receipt"

var typeNames = map[receipt.Type]string{
	receipt.Factura:    "Factura",
	receipt.Boleta:     "Boleta de venta",
	receipt.CreditNote: "Nota de crédito",
	receipt.DebitNote:  "Nota de débito",
}

// TypeName is a type's everyday name: "Boleta de venta". All four are feminine.
func TypeName(t receipt.Type) string { return typeNames[t] }

// Title is the heading that SUNAT prescribes: "Boleta de venta electrónica".
func Title(t receipt.Type) string { return typeNames[t] + " electrónica" }

// Name is how a sentence names a document: "Factura F001-42".
func Name(n receipt.Name) string { return typeNames[n.Type] + " " + n.Label() }

var statusNames = map[receipt.Status]string{
	receipt.Pending:    "Pendiente",
	receipt.Accepted:   "Aceptado",
	receipt.Rejected:   "Rechazado",
	receipt.Cancelling: "En anulación",
	receipt.Cancelled:  "Anulado",
}

// Status is a status's name, in agreement with "comprobante".
func Status(s receipt.Status) string { return statusNames[s] }

// IDType names the kind of a buyer's identity document.
func IDType(t receipt.IDType) string { return receipt.IDTypes.Name(string(t)) }

// Buyer is the buyer's name, or what shops call an anonymous one.
func Buyer(d *receipt.Document) string {
	if d.Customer == nil || d.Customer.Name == "" {
		return "Clientes varios"
	}
	return d.Customer.Name
}
