package simulator

import (
	"cmp"
	"strings"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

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
