package simulator

import (
	"cmp"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

// bill is what the checks need of a factura, a boleta or a note. It is read
// from the XML alone, so that a mistake in our tax code cannot hide itself.
type bill struct {
	name             sunat.FileName
	issued           receipt.Date
	currency         string
	operation        string
	buyerType, buyer string

	lines       []billLine
	taxTotal    decimal.Decimal
	taxes       taxes
	adjustments adjustments
	totals      totals
	terms       []paymentTerm

	prepayments decimal.Decimal
	advances    []sunat.FileName
	// originals and reason belong to notes.
	originals []sunat.FileName
	reason    string

	// checked is what the file alone shows to be wrong.
	checked verdict
}

type totals struct{ value, withTaxes, discounts, charges, prepaid, rounding, payable decimal.Decimal }

type billLine struct {
	quantity, value, unitValue decimal.Decimal
	// price includes taxes; reference is the unit value of something free.
	price, reference decimal.Decimal
	taxTotal         decimal.Decimal
	taxes            taxes
	adjustments      adjustments
}

// Tax schemes of catalog 05.
const (
	igv        = "1000"
	ivap       = "1016"
	isc        = "2000"
	bagTax     = "7152"
	export     = "9995"
	free       = "9996"
	exempt     = "9997"
	unaffected = "9998"
	otherTax   = "9999"
)

// affectationSchemes are those of which each line has one.
var affectationSchemes = []string{igv, ivap, export, free, exempt, unaffected}

type tax struct {
	scheme, affectation   string
	base, amount, percent decimal.Decimal
	bags, perBag          decimal.Decimal
	hasPercent            bool
}

type taxes []tax

// of returns the subtotal of a scheme, or a zero one.
func (t taxes) of(scheme string) tax {
	for _, subtotal := range t {
		if subtotal.scheme == scheme {
			return subtotal
		}
	}
	return tax{}
}

// under reports whether something is subject to a scheme.
func (t taxes) under(scheme string) bool { return t.of(scheme).base.Sign() > 0 }

// charged adds up the taxes that the buyer pays.
func (t taxes) charged() decimal.Decimal {
	return sum(t.of(igv).amount, t.of(ivap).amount, t.of(isc).amount, t.of(bagTax).amount, t.of(otherTax).amount)
}

// adjustment is a discount or a charge of catalog 53.
type adjustment struct {
	code                 string
	factor, base, amount decimal.Decimal
}

type adjustments []adjustment

func (a adjustments) of(codes ...string) (total decimal.Decimal) {
	for _, adjustment := range a {
		for _, code := range codes {
			if adjustment.code == code {
				total = total.Add(adjustment.amount)
			}
		}
	}
	return total
}

// paymentTerm is Contado, Credito with the pending amount, or a Cuota.
type paymentTerm struct {
	means  string
	amount decimal.Decimal
	due    receipt.Date
}

func (b *bill) isNote() bool { return b.name.Type == "07" || b.name.Type == "08" }

// readBill refuses a document that is unreadable or is not what its file's name says.
func readBill(f file) (*bill, *finding) {
	root := f.root
	const buyerID = "AccountingCustomerParty/Party/PartyIdentification/ID"
	b := &bill{
		name: f.name, issued: root.date("IssueDate"), currency: root.text("DocumentCurrencyCode"),
		operation: root.attribute("InvoiceTypeCode", "listID"),
		buyerType: root.attribute(buyerID, "schemeID"), buyer: root.text(buyerID),
		taxTotal: root.number("TaxTotal/TaxAmount"), taxes: readTaxes(root), adjustments: readAdjustments(root),
		reason: root.text("DiscrepancyResponse/ResponseCode"),
	}
	total := root.at("LegalMonetaryTotal")
	if f.name.Type == "08" {
		total = root.at("RequestedMonetaryTotal")
	}
	b.totals = totals{
		value: total.number("LineExtensionAmount"), withTaxes: total.number("TaxInclusiveAmount"),
		discounts: total.number("AllowanceTotalAmount"), charges: total.number("ChargeTotalAmount"), prepaid: total.number("PrepaidAmount"),
		rounding: total.number("PayableRoundingAmount"), payable: total.number("PayableAmount"),
	}
	for line := range root.all(root.element.Tag + "Line") {
		b.lines = append(b.lines, readLine(line, quantities[root.element.Tag]))
	}
	if len(b.lines) == 0 || !total.has("PayableAmount") {
		return nil, found("0306", "Faltan las líneas o el importe total")
	}
	b.readPayment(root)
	b.readReferences(root)
	issuer := root.text("AccountingSupplierParty/Party/PartyIdentification/ID")
	return b, cmp.Or(f.checkReading(issuer), b.checkName(root))
}

var quantities = map[string]string{"Invoice": "InvoicedQuantity", "CreditNote": "CreditedQuantity", "DebitNote": "DebitedQuantity"}

// seriesLetters gives the letters with which each type's electronic series may begin.
var seriesLetters = map[string]string{"01": "F", "03": "B", "07": "FB", "08": "FB"}

func (b *bill) checkName(root node) *finding {
	series, number, _ := strings.Cut(root.text("ID"), "-")
	switch {
	case series != b.name.Series:
		return found("1035", "La serie del XML no es la del nombre del archivo")
	case number != b.name.Digits:
		return found("1036", "El número del XML no es el del nombre del archivo")
	case !isContingency(series) && !strings.Contains(seriesLetters[b.name.Type], series[:1]):
		return found("1001", "La serie %s no corresponde al tipo %s", series, b.name.Type)
	case !b.isNote() && root.text("InvoiceTypeCode") != b.name.Type:
		return found("1003", "InvoiceTypeCode no es el tipo del nombre del archivo")
	}
	return nil
}

// isContingency reports whether a series is of paper, which has no deadlines.
func isContingency(series string) bool { return strings.Trim(series, "0123456789") == "" }

func readLine(n node, quantity string) billLine {
	line := billLine{
		quantity: n.number(quantity), value: n.number("LineExtensionAmount"), unitValue: n.number("Price/PriceAmount"),
		taxTotal: n.number("TaxTotal/TaxAmount"), taxes: readTaxes(n), adjustments: readAdjustments(n),
	}
	for price := range n.at("PricingReference").all("AlternativeConditionPrice") {
		switch price.text("PriceTypeCode") {
		case "01":
			line.price = price.number("PriceAmount")
		case "02":
			line.reference = price.number("PriceAmount")
		}
	}
	return line
}

func readTaxes(parent node) (read taxes) {
	for total := range parent.all("TaxTotal") {
		for n := range total.all("TaxSubtotal") {
			category := n.at("TaxCategory")
			read = append(read, tax{
				scheme: category.text("TaxScheme/ID"), affectation: category.text("TaxExemptionReasonCode"),
				base: n.number("TaxableAmount"), amount: n.number("TaxAmount"), percent: category.number("Percent"),
				bags: n.number("BaseUnitMeasure"), perBag: category.number("PerUnitAmount"), hasPercent: category.has("Percent"),
			})
		}
	}
	return read
}

func readAdjustments(parent node) (read adjustments) {
	for n := range parent.all("AllowanceCharge") {
		read = append(read, adjustment{
			n.text("AllowanceChargeReasonCode"), n.number("MultiplierFactorNumeric"), n.number("BaseAmount"), n.number("Amount"),
		})
	}
	return read
}

func (b *bill) readPayment(root node) {
	for n := range root.all("PaymentTerms") {
		if n.text("ID") == "FormaPago" {
			b.terms = append(b.terms, paymentTerm{n.text("PaymentMeansID"), n.number("Amount"), receipt.Date(n.text("PaymentDueDate"))})
		}
	}
	for n := range root.all("PrepaidPayment") {
		b.prepayments = b.prepayments.Add(n.number("PaidAmount"))
	}
}

// advanceTypes turns catalog 12's codes for an advance into catalog 01's.
var advanceTypes = map[string]string{"02": "01", "03": "03"}

func (b *bill) readReferences(root node) {
	for n := range root.all("AdditionalDocumentReference") {
		if kind := advanceTypes[n.text("DocumentTypeCode")]; kind != "" && n.has("DocumentStatusCode") {
			b.advances = append(b.advances, nameOf(n.text("IssuerParty/PartyIdentification/ID"), kind, n.text("ID")))
		}
	}
	for n := range root.all("BillingReference") {
		b.originals = append(b.originals, readOriginal(b.name.RUC, n))
	}
}

func readOriginal(ruc string, reference node) sunat.FileName {
	return nameOf(ruc, reference.text("InvoiceDocumentReference/DocumentTypeCode"), reference.text("InvoiceDocumentReference/ID"))
}

// nameOf returns a zero name for a label that no electronic document can have.
func nameOf(ruc, kind, label string) sunat.FileName {
	name, _ := sunat.ParseFileName(ruc + "-" + kind + "-" + label)
	return name
}
