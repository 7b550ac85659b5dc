package audit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// fact is something that both the XML and the database say of a document.
type fact string

const (
	ruc           fact = "RUC"
	typeCode      fact = "type"
	label         fact = "name"
	issueDate     fact = "issue date"
	currency      fact = "currency"
	buyer         fact = "buyer"
	lineCount     fact = "number of lines"
	payable       fact = "payable"
	prepaid       fact = "prepaid"
	serviceCharge fact = "service charge"
	rounding      fact = "rounding"
	taxed         fact = "taxed"
	detraction    fact = "detraction"
	withholding   fact = "withholding"
	perception    fact = "perception"
)

func taxOf(scheme string) fact  { return fact("amount of tax " + scheme) }
func baseOf(scheme string) fact { return fact("base of tax " + scheme) }

// facts are written as in the XML, which leaves out an amount of zero.
type facts map[fact]string

// compare reports each stored fact that these, the XML's, do not bear out.
func (xml facts) compare(where string, stored facts, fail report) {
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if signed := cmp.Or(xml[name], "0.00"); signed != stored[name] {
			fail(Mismatch, "%s is %q in %s and %q in the XML", name, stored[name], where, signed)
		}
	}
}

func rowFacts(e *store.Evidence) facts {
	return facts{
		ruc: e.RUC, typeCode: e.Type.Code(), label: e.Label(), issueDate: string(e.IssueDate),
		currency: e.Currency, payable: e.Payable.String(),
	}
}

func contentFacts(d *receipt.Document) facts {
	_, buyerNumber := d.Buyer()
	stored := facts{
		ruc: d.Issuer.RUC, typeCode: d.Type.Code(), label: d.Label(), issueDate: string(d.IssueDate),
		currency: d.Currency, buyer: buyerNumber, lineCount: strconv.Itoa(len(d.Lines)),
	}
	t := &d.Totals
	for name, amount := range map[fact]decimal.Money{
		payable: t.Payable, prepaid: t.Prepaid, serviceCharge: t.ServiceCharge, rounding: t.Rounding, taxed: t.Taxed,
		detraction: t.Detraction, withholding: t.Withholding, perception: t.Perception,
		taxOf(receipt.SchemeIGV.ID): t.IGV, taxOf(receipt.SchemeIVAP.ID): t.IVAP, taxOf(receipt.SchemeFree.ID): t.FreeIGV,
		taxOf(receipt.SchemeISC.ID): t.ISC, taxOf(receipt.SchemeICBPER.ID): t.ICBPER,
		baseOf(receipt.SchemeExempt.ID): t.Exempt, baseOf(receipt.SchemeUnaffected.ID): t.Unaffected, baseOf(receipt.SchemeFree.ID): t.Free,
		baseOf(receipt.SchemeExport.ID): d.LineTotals().Export, // SUNAT wants this one before advances
	} {
		stored[name] = amount.String()
	}
	return stored
}

// readFacts shares nothing with the code that writes XML, which it is a check on.
func readFacts(root *etree.Element) facts {
	xml := facts{
		ruc:      text(root, "AccountingSupplierParty", "Party", "PartyIdentification", "ID"),
		buyer:    text(root, "AccountingCustomerParty", "Party", "PartyIdentification", "ID"),
		typeCode: cmp.Or(noteCodes[root.Tag], text(root, "InvoiceTypeCode")),
		label:    text(root, "ID"), issueDate: text(root, "IssueDate"), currency: text(root, "DocumentCurrencyCode"),
		lineCount: strconv.Itoa(len(root.SelectElements(root.Tag + "Line"))),
	}
	for _, child := range root.ChildElements() {
		switch child.Tag {
		case "LegalMonetaryTotal", "RequestedMonetaryTotal":
			xml[payable], xml[prepaid] = text(child, "PayableAmount"), text(child, "PrepaidAmount")
			xml[serviceCharge], xml[rounding] = text(child, "ChargeTotalAmount"), text(child, "PayableRoundingAmount")
		case "TaxTotal":
			for _, subtotal := range child.SelectElements("TaxSubtotal") {
				scheme := text(subtotal, "TaxCategory", "TaxScheme", "ID")
				xml[taxOf(scheme)], xml[baseOf(scheme)] = text(subtotal, "TaxAmount"), text(subtotal, "TaxableAmount")
			}
		case "PaymentTerms":
			if text(child, "ID") == "Detraccion" {
				xml[detraction] = text(child, "Amount")
			}
		case "AllowanceCharge":
			if name, isTotal := chargeCodes[text(child, "AllowanceChargeReasonCode")]; isTotal {
				xml[name] = text(child, "Amount")
			}
		}
	}
	xml[taxed] = cmp.Or(xml[baseOf(receipt.SchemeIGV.ID)], xml[baseOf(receipt.SchemeIVAP.ID)])
	return xml
}

var (
	noteCodes = map[string]string{"CreditNote": receipt.CreditNote.Code(), "DebitNote": receipt.DebitNote.Code()}
	// chargeCodes are of SUNAT's catalog 53.
	chargeCodes = map[string]fact{"51": perception, "52": perception, "53": perception, "62": withholding}
)

// text returns that of the first element down a path of local names, or "".
func text(element *etree.Element, path ...string) string {
	for _, name := range path {
		if element = element.SelectElement(name); element == nil {
			return ""
		}
	}
	return element.Text()
}
