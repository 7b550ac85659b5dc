package simulator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

// What a line of a daily summary does. Every line of a baja voids.
const (
	adds     = "1"
	modifies = "2"
	voids    = "3"
)

const maxSummaryLines = 500

// summary is a daily summary (RC) or a comunicación de baja (RA).
type summary struct {
	name sunat.FileName
	// made is the summary's own date, and issued that of its documents.
	made, issued receipt.Date
	lines        []summaryLine
	// checked is what the file alone shows to be wrong.
	checked verdict
}

type summaryLine struct {
	name, original  sunat.FileName
	action          string
	currency, buyer string
	total           decimal.Decimal
}

// examineSummary applies the rules that need no register.
func examineSummary(f file, today receipt.Date) (*summary, *finding) {
	s := &summary{name: f.name, made: f.root.date("IssueDate"), issued: f.root.date("ReferenceDate")}
	s.checked.add(f.checkSignature())
	a := audit{verdict: &s.checked}
	s.checkHeading(a, f.root.text("ID"), today)
	for n := range f.root.all(f.root.element.Tag + "Line") {
		a.line++
		if s.name.Type == "RA" {
			s.lines = append(s.lines, readVoidedLine(a, n, f.name.RUC))
		} else {
			s.lines = append(s.lines, readDailyLine(a, n, f.name.RUC, s.made))
		}
	}
	if len(s.lines) == 0 || len(s.lines) > maxSummaryLines {
		return nil, found("0306", "Un resumen lleva de 1 a %d líneas", maxSummaryLines)
	}
	s.checkRepeats(a)
	return s, f.checkReading(f.root.text("AccountingSupplierParty/CustomerAssignedAccountID"))
}

func (s *summary) checkHeading(a audit, id string, today receipt.Date) {
	a.forbid(id != s.name.Label(), "2220", "El ID no es el del nombre del archivo")
	a.forbid(strings.ReplaceAll(string(s.made), "-", "") != s.name.Series, "2346", "La fecha de generación no es la del nombre del archivo")
	a.forbid(s.made > today, s.code("2236", "2301"), "La fecha de generación es posterior a hoy")
	a.forbid(s.issued > s.made, "2671", "Los comprobantes son posteriores a la fecha de generación")
	a.forbid(s.name.Type == "RC" && today > s.issued.AddDays(summaryDays), "4443", "Los comprobantes se informan fuera de plazo")
}

// code picks between the codes that a daily summary and a baja have for one rule.
func (s *summary) code(daily, baja string) string {
	if s.name.Type == "RA" {
		return baja
	}
	return daily
}

func (s *summary) checkRepeats(a audit) {
	seen := make(map[string]bool, len(s.lines))
	for i, line := range s.lines {
		a.line = i + 1
		key := line.action + line.name.Unpadded()
		a.forbid(seen[key], s.code("3094", "2348"), "El comprobante se repite en el archivo")
		seen[key] = true
	}
}

// fits reports whether a name is of one of some types, in a series with a letter or on paper.
func fits(name sunat.FileName, letter string, types ...string) bool {
	return slices.Contains(types, name.Type) && (strings.HasPrefix(name.Series, letter) || isContingency(name.Series))
}

func readVoidedLine(a audit, n node, ruc string) summaryLine {
	name := nameOf(ruc, n.text("DocumentTypeCode"), n.text("DocumentSerialID")+"-"+n.text("DocumentNumberID"))
	a.forbid(!fits(name, "F", "01", "07", "08"), "2310", "Una baja solo anula facturas y sus notas")
	a.forbid(n.text("VoidReasonDescription") == "", "2315", "Falta el motivo de la baja")
	return summaryLine{name: name, action: voids}
}

var (
	anonymousLimit   = decimal.Int(700)
	summaryTolerance = decimal.Int(5)
)

func readDailyLine(a audit, n node, ruc string, made receipt.Date) summaryLine {
	buyer := n.at("AccountingCustomerParty")
	line := summaryLine{
		name: nameOf(ruc, n.text("DocumentTypeCode"), n.text("ID")), original: readOriginal(ruc, n.at("BillingReference")),
		action: n.text("Status/ConditionCode"), currency: n.attribute("TotalAmount", "currencyID"), total: n.number("TotalAmount"),
		buyer: recipient(buyer.text("AdditionalAccountID"), buyer.text("CustomerAssignedAccountID")),
	}
	isNote := line.name.Type != "03"
	a.forbid(!fits(line.name, "B", "03", "07", "08"), "2513", "Un resumen diario solo lleva boletas y sus notas")
	a.forbid(line.action != adds && line.action != modifies && line.action != voids, "2896", "El estado de la línea debe ser 1, 2 o 3")
	a.forbid(isNote && line.action != voids && !n.has("BillingReference"), "2583", "Falta el comprobante que la nota modifica")
	a.forbid(line.currency == "PEN" && line.total.Cmp(anonymousLimit) > 0 && buyer.element == nil, "2514", "Por encima de 700 soles hay que identificar al cliente")
	checkDailyAmounts(a, n, line.total, made)
	return line
}

func checkDailyAmounts(a audit, n node, total decimal.Decimal, made receipt.Date) {
	var taxed, paid decimal.Decimal
	for payment := range n.all("BillingPayment") {
		amount, kind := payment.number("PaidAmount"), payment.text("InstructionID")
		if kind == "01" {
			taxed = amount
		}
		if kind <= "04" { // the rest are free
			paid = paid.Add(amount)
		}
	}
	for charge := range n.all("AllowanceCharge") {
		paid = paid.Add(charge.number("Amount"))
	}
	charged := readTaxes(n)
	a.forbid(cmp.Or(charged.of(igv).scheme, charged.of(ivap).scheme) == "", "2278", "Falta el IGV o el IVAP de la línea")
	a.within(summaryTolerance, rule{"4027", "4027", "Importe total"}, total, paid.Add(charged.charged()))
	for _, scheme := range []string{igv, free} {
		t := charged.of(scheme)
		a.forbid(made >= rules2027 && t.scheme != "" && !t.hasPercent, "2992", "Falta la tasa del tributo "+scheme)
	}
	if t := charged.of(igv); t.amount.Sign() > 0 && t.hasPercent {
		a.forbid(!slices.Contains(igvRates, t.percent), "3504", "La tasa del IGV no está vigente")
		a.within(summaryTolerance, rule{"4019", "4019", "IGV"}, t.amount, percentOf(taxed.Add(charged.of(isc).amount), t.percent))
	}
	if t := charged.of(ivap); t.amount.Sign() > 0 {
		a.within(summaryTolerance, rule{"4302", "4302", "IVAP"}, t.amount, percentOf(taxed, ivapRate))
	}
	if perception := n.at("SUNATPerceptionSummaryDocumentReference"); perception.element != nil && n.attribute("TotalAmount", "currencyID") == "PEN" {
		amount := perception.number("TotalInvoiceAmount")
		a.near(rule{"2608", "2608", "Percepción"}, amount, percentOf(perception.number("TaxableAmount"), perception.number("SUNATPerceptionPercent")))
		a.near(rule{"2608", "2608", "Total cobrado"}, perception.number("SUNATTotalCashed"), total.Add(amount))
	}
}
