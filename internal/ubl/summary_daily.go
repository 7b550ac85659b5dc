package ubl

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// The states of a daily summary's line, from catalog 19.
const (
	lineAdds  = "1"
	lineVoids = "3"
)

// perceptionRegimes gives catalog 22's code for each perception charge of catalog 53.
var perceptionRegimes = map[string]string{"51": "01", "52": "02", "53": "03"}

// dailyLine follows the rules in force from 2027. A line that voids repeats the document's amounts.
func (w *writer) dailyLine(position int64, line receipt.SummaryLine) {
	document, state := line.Document, lineAdds
	if line.VoidReason != "" {
		state = lineVoids
	}
	w.currency = document.Currency

	w.open("sac:SummaryDocumentsLine")
	w.integer("cbc:LineID", position)
	w.text("cbc:DocumentTypeCode", document.Type.Code())
	w.text("cbc:ID", document.Label())
	w.dailyBuyer(document)
	w.original(document)
	if document.Perception != nil && state == lineAdds {
		w.dailyPerception(document.Perception)
	}
	w.text("cac:Status/cbc:ConditionCode", state)
	w.amount("sac:TotalAmount", document.Totals.Payable)
	w.dailyValues(document)
	if charge := document.Totals.ServiceCharge; charge > 0 {
		w.open("cac:AllowanceCharge")
		w.text("cbc:ChargeIndicator", "true")
		w.amount("cbc:Amount", charge)
		w.close()
	}
	w.dailyTaxes(document)
	w.close()
}

// dailyBuyer writes even an anonymous buyer: SUNAT demands the element above 700 in any currency.
func (w *writer) dailyBuyer(document *receipt.Document) {
	idType, idNumber := document.Buyer()
	name := ""
	if document.Customer != nil {
		name = clipped(document.Customer.Name, summaryBuyerNameLimit)
	}
	w.summaryParty("cac:AccountingCustomerParty", idType, idNumber, name)
}

func (w *writer) dailyPerception(perception *receipt.Perception) {
	w.open("sac:SUNATPerceptionSummaryDocumentReference")
	w.text("sac:SUNATPerceptionSystemCode", perceptionRegimes[perception.Code])
	w.text("sac:SUNATPerceptionPercent", perception.Percent.Fixed(2))
	w.amountIn(receipt.Soles, "cbc:TotalInvoiceAmount", perception.Amount)
	w.amountIn(receipt.Soles, "sac:SUNATTotalCashed", perception.Total)
	w.amountIn(receipt.Soles, "cbc:TaxableAmount", perception.Base)
	w.close()
}

// dailyValues writes what was sold or given away, by the kinds of catalog 11.
func (w *writer) dailyValues(document *receipt.Document) {
	totals := &document.Totals
	for _, kind := range [...]struct {
		code  string
		value decimal.Money
	}{
		{"01", totals.Taxed},
		{"02", totals.Exempt},
		{"03", totals.Unaffected},
		{"04", totals.Export},
		{"06", givenAway(document, receipt.Taxed)},
		{"07", givenAway(document, receipt.Exempt)},
		{"08", givenAway(document, receipt.Unaffected)},
	} {
		if kind.value > 0 {
			w.open("sac:BillingPayment")
			w.amount("cbc:PaidAmount", kind.value)
			w.text("cbc:InstructionID", kind.code)
			w.close()
		}
	}
}

func givenAway(document *receipt.Document, kind receipt.Affectation) (value decimal.Money) {
	for i := range document.Lines {
		if line := &document.Lines[i]; line.Affectation.Free() && line.Affectation.Kind() == kind {
			value += line.Value
		}
	}
	return value
}

// dailyTaxes always writes IGV or IVAP with its rate, though it be of nothing (2278, 2992).
func (w *writer) dailyTaxes(document *receipt.Document) {
	totals, rate := &document.Totals, document.TaxRate.String()
	if document.SellsRice() {
		w.dailyTax(receipt.SchemeIVAP, totals.IVAP, rate)
	} else {
		w.dailyTax(receipt.SchemeIGV, totals.IGV, rate)
	}
	if totals.ISC > 0 {
		w.dailyTax(receipt.SchemeISC, totals.ISC, "")
	}
	if totals.ICBPER > 0 {
		w.dailyTax(receipt.SchemeICBPER, totals.ICBPER, "")
	}
	if totals.FreeIGV > 0 {
		w.dailyTax(receipt.SchemeFree, totals.FreeIGV, rate)
	}
}

func (w *writer) dailyTax(scheme receipt.TaxScheme, amount decimal.Money, rate string) {
	w.open("cac:TaxTotal")
	w.amount("cbc:TaxAmount", amount)
	w.open("cac:TaxSubtotal")
	w.amount("cbc:TaxAmount", amount)
	w.open("cac:TaxCategory")
	w.optional("cbc:Percent", rate)
	w.closeSubtotal(scheme)
	w.close()
}
