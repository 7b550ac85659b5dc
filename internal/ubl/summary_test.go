package ubl

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/beevik/etree"
	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/testenv"
)

var summarySetting = receipt.Setting{
	Now:    time.Date(2027, 1, 1, 20, 0, 0, 0, receipt.Lima),
	Issuer: receipt.Issuer{RUC: "20000000001", LegalName: `ÑANDÚ & "HIJOS" <S.A.C.> 🦤`},
	Series: []receipt.Series{
		{Type: receipt.Factura, Name: "F001"}, {Type: receipt.Boleta, Name: "B001"},
		{Type: receipt.CreditNote, Name: "BC01"}, {Type: receipt.DebitNote, Name: "BD01"},
	},
	Rates: receipt.DefaultRates(),
}

// summaryOf has a line for each sale, which is the inside of a JSON object. Numbers start at 41.
func summaryOf(t testing.TB, kind receipt.SummaryKind, voidReason string, sales ...string) *receipt.Summary {
	t.Helper()
	summary := &receipt.Summary{Kind: kind, Date: "2027-01-02", Number: 3, Issuer: summarySetting.Issuer}
	for i, text := range sales {
		sale := receipt.Sale{Type: receipt.Boleta}
		if err := json.Unmarshal([]byte("{"+text+"}"), &sale); err != nil {
			t.Fatal(err)
		}
		document, err := receipt.Compute(&sale, &summarySetting)
		if err != nil {
			t.Fatalf("%s: %#v", text, err)
		}
		document.Number = int64(41 + i)
		summary.Lines = append(summary.Lines, receipt.SummaryLine{Document: document, VoidReason: voidReason})
	}
	return summary
}

// valuesAt returns the values within the elements at a path, in order and apart by spaces.
func valuesAt(t *testing.T, summary *receipt.Summary, path string) string {
	t.Helper()
	parsed, err := sign.ReadXML(Summary(summary).XML)
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	var collect func(*etree.Element)
	collect = func(element *etree.Element) {
		if element.Text() != "" {
			values = append(values, element.SelectAttrValue("currencyID", "")+element.Text())
		}
		for _, child := range element.ChildElements() {
			collect(child)
		}
	}
	for _, element := range parsed.Root().FindElements(path) {
		collect(element)
	}
	return strings.Join(values, " ")
}

const (
	summaryItem    = `"description": "Algo", "quantity": 1, `
	summaryTaxed   = `"lines": [{` + summaryItem + `"unit_value": 100}]`
	summaryBuyer   = `"customer": {"id_type": "dni", "id_number": "00000001", "name": "PEÑA & <HIJA>"}, `
	summaryNoteOn  = `"reference": {"type": "boleta", "series": "B009", "number": 7, "issue_date": "2026-12-20"}, "reason": "Ajuste", ` + summaryBuyer
	summaryFactura = `"type": "factura", "customer": {"id_type": "ruc", "id_number": "20100066603", "name": "CLIENTE S.A."}, ` + summaryTaxed
)

// dailyCases give a sale and the values of its line after the line's number.
var dailyCases = []struct{ name, sale, want string }{
	{"anonymous", summaryTaxed,
		"03 B001-41 - - 1 PEN118.00 PEN100.00 01 PEN18.00 PEN18.00 18 1000 IGV VAT"},
	{"in dollars, with a buyer", summaryBuyer + `"currency": "USD", ` + summaryTaxed,
		"03 B001-41 00000001 1 PEÑA & <HIJA> 1 USD118.00 USD100.00 01 USD18.00 USD18.00 18 1000 IGV VAT"},
	{"untaxed", `"lines": [{` + summaryItem + `"unit_value": 20, "affectation": "20"}, {` + summaryItem + `"unit_value": 30, "affectation": "30"}]`,
		"03 B001-41 - - 1 PEN50.00 PEN20.00 02 PEN30.00 03 PEN0.00 PEN0.00 18 1000 IGV VAT"},
	{"export", `"customer": {"id_type": "passport", "id_number": "X1", "name": "TURISTA"}, "lines": [{` + summaryItem + `"unit_value": 40, "affectation": "40"}]`,
		"03 B001-41 X1 7 TURISTA 1 PEN40.00 PEN40.00 04 PEN0.00 PEN0.00 18 1000 IGV VAT"},
	{"rice", `"lines": [{` + summaryItem + `"unit_value": 100, "affectation": "17"}]`,
		"03 B001-41 - - 1 PEN104.00 PEN100.00 01 PEN4.00 PEN4.00 4 1016 IVAP VAT"},
	{"gifts", `"lines": [{` + summaryItem + `"unit_value": 10, "affectation": "11"}, {` + summaryItem + `"unit_value": 40, "affectation": "15"}, {` +
		summaryItem + `"unit_value": 20, "affectation": "21"}, {` + summaryItem + `"unit_value": 30, "affectation": "31"}]`,
		"03 B001-41 - - 1 PEN0.00 PEN50.00 06 PEN20.00 07 PEN30.00 08 PEN0.00 PEN0.00 18 1000 IGV VAT PEN9.00 PEN9.00 18 9996 GRA FRE"},
	{"ISC and a bag", `"lines": [{` + summaryItem + `"unit_value": 100, "isc": {"system": "01", "rate": 50}, "plastic_bag": true}]`,
		"03 B001-41 - - 1 PEN177.50 PEN100.00 01 PEN27.00 PEN27.00 18 1000 IGV VAT PEN50.00 PEN50.00 2000 ISC EXC PEN0.50 PEN0.50 7152 ICBPER OTH"},
	{"discount and service", `"discount": {"percent": 50}, "service_charge": {"percent": 20}, ` + summaryTaxed,
		"03 B001-41 - - 1 PEN69.00 PEN50.00 01 true PEN10.00 PEN9.00 PEN9.00 18 1000 IGV VAT"},
	{"after an advance", `"prepayments": [{"type": "boleta", "series": "B009", "number": 7, "amount": 59}], ` + summaryTaxed,
		"03 B001-41 - - 1 PEN59.00 PEN50.00 01 PEN9.00 PEN9.00 18 1000 IGV VAT"},
	{"perception", summaryBuyer + `"currency": "USD", "exchange_rate": 4, "perception": {"code": "53"}, ` + summaryTaxed,
		"03 B001-41 00000001 1 PEÑA & <HIJA> 03 0.50 PEN2.36 PEN474.36 PEN472.00 1 USD118.00 USD100.00 01 USD18.00 USD18.00 18 1000 IGV VAT"},
	{"credit note", `"type": "credit_note", "reason_code": "07", ` + summaryNoteOn + summaryTaxed,
		"07 BC01-41 00000001 1 PEÑA & <HIJA> B009-7 03 1 PEN118.00 PEN100.00 01 PEN18.00 PEN18.00 18 1000 IGV VAT"},
	{"debit note", `"type": "debit_note", "reason_code": "02", ` + summaryNoteOn + summaryTaxed,
		"08 BD01-41 00000001 1 PEÑA & <HIJA> B009-7 03 1 PEN118.00 PEN100.00 01 PEN18.00 PEN18.00 18 1000 IGV VAT"},
}

func dailySales() (sales []string) {
	for _, test := range dailyCases {
		sales = append(sales, test.sale)
	}
	return sales
}

func TestDailySummaryLines(t *testing.T) {
	for _, test := range dailyCases {
		got := valuesAt(t, summaryOf(t, receipt.DailySummary, "", test.sale), "SummaryDocumentsLine")
		if want := "1 " + test.want; got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.name, got, want)
		}
	}
}

func TestDailySummaryVoidsWithoutPerception(t *testing.T) {
	summary := summaryOf(t, receipt.DailySummary, "Error", summaryBuyer+`"perception": {"code": "51"}, `+summaryTaxed)
	want := "1 03 B001-41 00000001 1 PEÑA & <HIJA> 3 PEN118.00 PEN100.00 01 PEN18.00 PEN18.00 18 1000 IGV VAT"
	if got := valuesAt(t, summary, "SummaryDocumentsLine"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestVoidedSummary(t *testing.T) {
	seller := summarySetting.Issuer.LegalName
	want := "2.0 1.0 RA-20270102-3 2027-01-01 2027-01-02 signature 20000000001 " + seller + " #signature 20000000001 6 " + seller +
		" 1 01 F001 41 No se entregó 2 01 F001 42 No se entregó"
	got := valuesAt(t, summaryOf(t, receipt.VoidedSummary, "No se entregó", summaryFactura, summaryFactura), "*")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSummariesClipLongNames(t *testing.T) {
	summary := summaryOf(t, receipt.DailySummary, "", summaryBuyer+summaryTaxed)
	summary.Issuer.LegalName = strings.Repeat("Ñ", 99) + " S.A."
	summary.Lines[0].Document.Customer.Name = strings.Repeat("🦤", 200)
	if got, want := valuesAt(t, summary, ".//RegistrationName"), strings.Repeat("Ñ", 99)+" "+strings.Repeat("🦤", 125); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSummariesPassTheSchemasAndXMLSec(t *testing.T) {
	credential, err := sign.SelfSigned(summarySetting.Issuer.RUC, summarySetting.Issuer.LegalName, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		schema  string
		summary *receipt.Summary
	}{
		{"SummaryDocuments", summaryOf(t, receipt.DailySummary, "", dailySales()...)},
		{"SummaryDocuments", summaryOf(t, receipt.DailySummary, "Error", dailySales()...)},
		{"VoidedDocuments", summaryOf(t, receipt.VoidedSummary, `Ñ & "no" <entregada> 🦤`, summaryFactura, summaryFactura)},
	} {
		signed, err := credential.Sign(Summary(test.summary))
		if err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(t.TempDir(), test.summary.FileName()+".xml")
		if err := os.WriteFile(file, signed.XML, 0o600); err != nil {
			t.Fatal(err)
		}
		schema := testenv.Shared(t, "sunat/xsd/2.0/maindoc/UBLPE-"+test.schema+"-1.0.xsd")
		for _, check := range []*exec.Cmd{
			exec.Command(testenv.Program(t, "xmllint"), "--nonet", "--noout", "--schema", schema, file),
			exec.Command(testenv.Program(t, "xmlsec1"), "--verify", "--insecure", file),
		} {
			if output, err := check.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", check, err, output)
			}
		}
	}
}

func BenchmarkFullDailySummary(b *testing.B) {
	summary := summaryOf(b, receipt.DailySummary, "", slices.Repeat([]string{summaryBuyer + summaryTaxed}, receipt.MaxSummaryLines)...)
	for b.Loop() {
		Summary(summary)
	}
}
