package pdf

import (
	"slices"
	"strconv"
	"strings"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// field is a labelled fact. Every format prints the same ones.
type field struct{ label, value string }

// given drops the fields that have no value.
func given(fields ...field) []field {
	return slices.DeleteFunc(fields, func(f field) bool { return f.value == "" })
}

// warnings say why the paper is not an ordinary valid receipt.
func warnings(r Receipt) []string {
	var all []string
	switch r.Status {
	case receipt.Rejected:
		all = append(all, "RECHAZADO POR SUNAT · SIN VALOR TRIBUTARIO")
	case receipt.Cancelled:
		all = append(all, "ANULADO · SIN VALOR TRIBUTARIO")
	case receipt.Cancelling:
		all = append(all, "ANULACIÓN EN TRÁMITE")
	}
	if r.Test {
		all = append(all, "DOCUMENTO DE PRUEBA · SIN VALOR TRIBUTARIO")
	}
	return all
}

func title(d *receipt.Document) string { return strings.ToUpper(spanish.Title(d.Type)) }

// issuerNames returns the name that heads the page and, if that is a trade name, the legal one.
func issuerNames(issuer receipt.Issuer) (heading, legal string) {
	if issuer.TradeName == "" || issuer.TradeName == issuer.LegalName {
		return issuer.LegalName, ""
	}
	return issuer.TradeName, issuer.LegalName
}

func issuerPlaces(d *receipt.Document) []string {
	head := spanish.Address(d.Issuer.Address)
	if d.Establishment == nil {
		return []string{head}
	}
	return []string{
		"Domicilio fiscal: " + head,
		"Sucursal " + d.Establishment.Code + ": " + spanish.Address(d.Establishment.Address),
	}
}

// buyerFields follow the buyer's name.
func buyerFields(d *receipt.Document) []field {
	if d.Customer == nil {
		return nil
	}
	return given(field{spanish.IDType(d.Customer.IDType), d.Customer.IDNumber}, field{"Dirección", d.Customer.Address})
}

// termFields are short: dates, currency and form of payment.
func termFields(d *receipt.Document) []field {
	var rate, payment string
	if !d.ExchangeRate.IsZero() {
		rate = "S/ " + spanish.Price(d.ExchangeRate)
	}
	switch {
	case len(d.Installments) > 0:
		payment = "Crédito"
	case !d.Type.IsNote():
		payment = "Contado"
	}
	return given(
		field{"Fecha de emisión", spanish.Date(d.IssueDate) + " " + d.IssueTime},
		field{"Vencimiento", spanish.Date(d.DueDate)},
		field{"Moneda", receipt.Currencies.Name(d.Currency)},
		field{"Tipo de cambio", rate},
		field{"Forma de pago", payment},
	)
}

// referenceFields name the other papers that the document rests on.
func referenceFields(d *receipt.Document) []field {
	var original, kind string
	if d.Reference != nil {
		original = spanish.Name(d.Reference.Name())
		if d.Reference.IssueDate != "" {
			original += " del " + spanish.Date(d.Reference.IssueDate)
		}
	}
	if name := d.Type.Reasons().Name(d.ReasonCode); !strings.EqualFold(name, d.Reason) {
		kind = name
	}
	guides := make([]string, len(d.DispatchGuides))
	for i, guide := range d.DispatchGuides {
		guides[i] = guide.Label()
	}
	return given(
		field{"Documento que modifica", original},
		field{"Tipo de nota", kind},
		field{"Motivo", d.Reason},
		field{"Orden de compra", d.PurchaseOrder},
		field{"Guías de remisión", strings.Join(guides, ", ")},
		field{"País de uso", d.CountryOfUse},
	)
}

// section is a heading and its facts, printed after the totals.
type section struct {
	heading string
	fields  []field
}

func closingSections(d *receipt.Document) []section {
	sections := []section{
		{"ANTICIPOS APLICADOS", prepaymentFields(d)},
		{"DETRACCIÓN", detractionFields(d.Detraction)},
		{"CUOTAS", installmentFields(d)},
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.fields) == 0 })
}

func prepaymentFields(d *receipt.Document) []field {
	var fields []field
	for _, advance := range d.Prepayments {
		fields = append(fields, field{spanish.Name(advance.Name()), spanish.Money(d.Currency, advance.Amount)})
	}
	return fields
}

func detractionFields(detraction *receipt.Detraction) []field {
	if detraction == nil {
		return nil
	}
	return []field{
		{"Bien o servicio", detraction.Code + " - " + receipt.Detractions.Name(detraction.Code)},
		{"Cta. Banco de la Nación", detraction.Account},
		{"Monto a depositar", spanish.Money(receipt.Soles, detraction.Amount) + " (" + spanish.Percent(detraction.Percent) + ")"},
	}
}

func installmentFields(d *receipt.Document) []field {
	if len(d.Installments) == 0 {
		return nil
	}
	fields := make([]field, 0, len(d.Installments)+1)
	for i, installment := range d.Installments {
		label := "Cuota " + strconv.Itoa(i+1) + ", vence " + spanish.Date(installment.DueDate)
		fields = append(fields, field{label, spanish.Money(d.Currency, installment.Amount)})
	}
	return append(fields, field{"Monto neto pendiente", spanish.Money(d.Currency, d.Totals.NetPending)})
}

func inWords(d *receipt.Document) string { return "SON: " + d.AmountInWords }

func representation(d *receipt.Document) string {
	return "Representación impresa de la " + spanish.Title(d.Type)
}

const lookUp = "Consulte y descargue este comprobante en:"

func pageNumber(index, count int) string {
	return "Página " + strconv.Itoa(index+1) + " de " + strconv.Itoa(count)
}
