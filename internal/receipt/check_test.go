package receipt

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

var comparingDecimals = cmpopts.EquateComparable(decimal.Decimal{})

// saleFromJSON lets a later member override an earlier one, so that a case states only what it changes.
func saleFromJSON(t testing.TB, text string) *Sale {
	t.Helper()
	sale := new(Sale)
	if err := json.Unmarshal([]byte(text), sale, jsontext.AllowDuplicateNames(true), json.RejectUnknownMembers(true)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return sale
}

// checkSetting is late on 15 March 2027 in Lima, when UTC is already on the 16th.
func checkSetting() *Setting {
	return &Setting{
		Now:    time.Date(2027, 3, 15, 23, 30, 0, 0, Lima).UTC(),
		Issuer: Issuer{"20131312955", "EMPRESA S.A.C.", "", limaAddress(), General},
		Series: []Series{{Factura, "F001", nil}, {Boleta, "B001", nil}, {CreditNote, "FC01", nil}, {CreditNote, "BC01", nil}, {DebitNote, "FD01", nil}, {DebitNote, "BD01", nil}},
		Rates:  DefaultRates(),
	}
}

// The members of sales that pass.
var (
	aBoleta  = `"type":"boleta",` + linesOf("")
	aFactura = `"type":"factura","customer":{"id_type":"ruc","id_number":"20000000001","name":"CLIENTE S.A.C."},` + linesOf("")
	anExport = aFactura + `,"customer":{"id_type":"foreign","id_number":"X-1"},` + linesOf(`"affectation":"40"`)
)

// linesOf writes a line of S/ 118.00 for each set of changes.
func linesOf(changes ...string) string {
	lines := make([]string, len(changes))
	for i, change := range changes {
		lines[i] = "{" + strings.TrimSuffix(`"description":"Artículo","quantity":"1","unit_price":"118",`+change, ",") + "}"
	}
	return `"lines":[` + strings.Join(lines, ",") + "]"
}

func textOf(field string, length int) string {
	return fmt.Sprintf("%q:%q", field, strings.Repeat("ñ", length))
}

// ruleCase changes a sale. want lists the pointers of its problems in order, then maybe a code of SUNAT's that
// one of them cites; it is empty for a sale that is issued.
type ruleCase struct{ change, want string }

func runRuleCases(t *testing.T, base string, setting *Setting, cases []ruleCase) {
	t.Helper()
	for _, test := range cases {
		_, err := Compute(saleFromJSON(t, "{"+strings.TrimSuffix(base+","+test.change, ",")+"}"), setting)
		var problems fault.Problems
		if fault.Is(err, fault.ValidationFailed) {
			problems = fault.From(err).Problems
		} else if err != nil {
			t.Errorf("%.300s: %v", test.change, err)
			continue
		}
		pointers, sunat, _ := strings.Cut(test.want, " #")
		if pointersOf(problems) != pointers || sunat != "" && !strings.Contains(err.Error(), sunat) {
			t.Errorf("%.300s\n got %.600v\nwant %s", test.change, fmt.Sprint(problems), test.want)
		}
	}
}

func TestCheckHeading(t *testing.T) {
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{``, ``},
		{`"type":""`, `/type`},
		{`"type":"ticket"`, `/type`},
		{textOf("external_id", 64), ``},
		{textOf("external_id", 65), `/external_id`},
		{`"external_id":""`, `/external_id`},
		{`"external_id":"\u200b"`, `/external_id`},
		{`"external_id":"a\u0000b"`, `/external_id`},
		{`"series":"B001"`, `/series`},
		{`"currency":"eur"`, ``},
		{`"currency":"SOL"`, `/currency #3088`},
		{`"currency":"USD","exchange_rate":"0"`, `/exchange_rate`},
		{`"due_date":"2027-04-15"`, ``},
		{`"due_date":"0000-01-01"`, `/due_date`},
		{`"rounding":"-1.00"`, ``},
		{`"rounding":"1.00"`, ``},
		{`"rounding":"1.01"`, `/rounding #3303`},
		{`"rounding":"-1.01"`, `/rounding #3303`},
		{`"rounding":"-0.50",` + linesOf(`"unit_price":"0.50"`), ``},
		{`"rounding":"-0.51",` + linesOf(`"unit_price":"0.50"`), `/rounding`},
		{`"expected_total":"118"`, ``},
		{`"expected_total":"118.01"`, `/expected_total`},
		{`"reference":{"document_id":"x"},"reason_code":"01","reason":"Error"`, `/reason /reason_code /reference`},
	})
}

func TestCheckReportsEveryProblemAtOnce(t *testing.T) {
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{{
		`"issue_date":"2027-01-01","currency":"S/","customer":{"id_type":"dni","name":"X"},` + linesOf(`"unit":"UND"`, `"quantity":"0","description":""`),
		`/currency /customer/id_number /customer/id_type /customer/name /issue_date /lines/0/unit /lines/1/description /lines/1/quantity`,
	}})
}

func TestCheckIssueDate(t *testing.T) {
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{`"issue_date":"2027-03-12"`, ``},
		{`"issue_date":"2027-03-11"`, `/issue_date #2108`},
		{`"issue_date":"2027-03-17"`, ``},
		{`"issue_date":"2027-03-18"`, `/issue_date #2329`},
		{`"type":"boleta","issue_date":"2027-03-10"`, ``},
		{`"type":"boleta","issue_date":"2027-03-09"`, `/issue_date #1079`},
	})
	bySummary := checkSetting()
	bySummary.BySummary = true
	runRuleCases(t, aBoleta, bySummary, []ruleCase{
		{`"issue_date":"2027-03-08"`, ``},
		{`"issue_date":"2027-03-07"`, `/issue_date #4443`},
		{aFactura + `,"issue_date":"2027-03-11"`, `/issue_date #2108`},
	})
}

func TestCheckRemarks(t *testing.T) {
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{textOf("note", 200), ``},
		{textOf("note", 201), `/note #3006`},
		{`"note":"` + strings.Repeat("🙂", 100) + `"`, ``},
		{`"note":"` + strings.Repeat("🙂", 100) + `!"`, `/note #3006`},
		{textOf("purchase_order", 20), ``},
		{textOf("purchase_order", 21), `/purchase_order #4233`},
		{`"dispatch_guides":[{"series":"T001","number":1},{"series":"V001","number":1},{"series":"EG07","number":99999999},{"series":"0001","number":1},{"series":"G001","number":1}]`, ``},
		{`"dispatch_guides":[{"series":"F001","number":0,"type":"01"}]`, `/dispatch_guides/0/number /dispatch_guides/0/series /dispatch_guides/0/type #4006`},
		{`"dispatch_guides":[{"series":"T001","number":1},{"series":"t001","number":1}]`, `/dispatch_guides/1 #2364`},
		{`"legends":[{"code":"2005"},{"code":"2012",` + textOf("text", 200) + `}]`, ``},
		{`"legends":[{"code":"2012",` + textOf("text", 201) + `}]`, `/legends/0/text #3006`},
		{`"legends":[{"code":"2012"}]`, `/legends/0/text`},
		{`"legends":[{"code":"3000"}]`, `/legends/0/code #3027`},
		{`"legends":[{"code":"1000","text":"CIEN"}]`, `/legends/0/code #3014`},
		{`"legends":[{"code":"2005"},{"code":"2005"}]`, `/legends/1/code #3014`},
		{`"legends":[{"code":"2001"}],` + linesOf(`"affectation":"20"`), ``},
		{`"legends":[{"code":"2001"},{"code":"2002"},{"code":"2003"},{"code":"2008"}]`, `/legends/0/code /legends/1/code /legends/2/code /legends/3/code #3283`},
		{`"legends":[{"code":"1002"}],` + linesOf(`"affectation":"15"`), ``},
		{`"legends":[{"code":"1002"}]`, `/legends/0/code #2416`},
	})
}

func TestCheckCustomer(t *testing.T) {
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{`"customer":null`, `/customer #2800`},
		{`"customer":{"id_type":"","id_number":""}`, `/customer/id_number /customer/id_type`},
		{`"customer":{"id_type":"dni","id_number":"00000001"}`, `/customer/id_type #2800`},
		{`"customer":{"id_type":"6"}`, `/customer/id_type`},
		{`"customer":{"id_number":"2000000000"}`, `/customer/id_number #2017`},
		{`"customer":{"id_number":"20000000002"}`, `/customer/id_number #1083`},
		{`"customer":{"name":""}`, `/customer/name`},
		{`"customer":{` + textOf("name", 2) + `}`, `/customer/name #2022`},
		{`"customer":{` + textOf("name", 3) + `}`, ``},
		{`"customer":{` + textOf("name", 1500) + `,` + textOf("address", 500) + `}`, ``},
		{`"customer":{` + textOf("name", 1501) + `,` + textOf("address", 501) + `}`, `/customer/address /customer/name #2022`},
		{`"customer":{"email":"compras+f@example.com"}`, ``},
		{`"customer":{"email":"` + strings.Repeat("a", 243) + `@example.com"}`, `/customer/email`},
		{`"customer":{"email":"compras"}`, `/customer/email`},
		{`"customer":{"email":"a@example.com\r\nBcc: b@example.com"}`, `/customer/email`},
	})
	const named = `"customer":{"name":"CLIENTE",`
	runRuleCases(t, aBoleta, checkSetting(), []ruleCase{
		{`"customer":{}`, ``},
		{`"customer":{"email":"a@example.com"}`, ``},
		{named + `"id_type":"dni","id_number":"00000001"},` + linesOf(`"unit_price":"700.01"`), ``},
		{named + `"id_type":"dni","id_number":"0000001"}`, `/customer/id_number #4207`},
		{named + `"id_type":"dni"}`, `/customer/id_number #2014`},
		{named + `"id_number":"00000001"}`, `/customer/id_type #2015`},
		{named + `"id_type":"passport",` + textOf("id_number", 15) + `}`, ``},
		{named + `"id_type":"ce",` + textOf("id_number", 16) + `}`, `/customer/id_number #2802`},
		{named + `"id_type":"ce","id_number":"1|2"}`, `/customer/id_number`},
		{linesOf(`"unit_price":"700.00"`), ``},
		{linesOf(`"unit_price":"700.01"`), `/customer #2514`},
		{`"customer":{"name":"CLIENTE"},` + linesOf(`"unit_price":"700.01"`), `/customer #2514`},
		{`"currency":"USD","exchange_rate":"3.5",` + linesOf(`"unit_price":"200.00"`), ``},
		{`"currency":"USD","exchange_rate":"3.5",` + linesOf(`"unit_price":"200.01"`), `/customer #2514`},
		{`"currency":"USD"`, `/exchange_rate`},
	})
}

func TestCheckLines(t *testing.T) {
	const byValue = `"unit_price":null,"unit_value":`
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{`"lines":[]`, `/lines`},
		{linesOf(make([]string, 999)...), ``},
		{linesOf(make([]string, 1000)...), `/lines #2023`},
		{`"lines":[{}]`, `/lines/0/description /lines/0/quantity /lines/0/unit_price`},
		{`"lines":[{"line":1,"quantity":"1"}]`, `/lines/0/line`},
		{linesOf(textOf("description", 1), textOf("description", 500)+","+textOf("code", 30)), ``},
		{linesOf(textOf("description", 501) + "," + textOf("code", 31)), `/lines/0/code /lines/0/description #2027`},
		{linesOf(`"unit":"4a"`, `"unit":"A44"`), ``},
		{linesOf(`"unit":"UND"`, `"unit":"A46"`), `/lines/0/unit /lines/1/unit #2936`},
		{linesOf(`"affectation":"18"`), `/lines/0/affectation #2040`},
		{linesOf(`"sunat_code":"50202201"`, `"sunat_code":"00000000"`, `"sunat_code":"99999999"`), ``},
		{linesOf(`"sunat_code":"5020220"`, `"sunat_code":"01010101"`), `/lines/0/sunat_code /lines/1/sunat_code #3496`},
		{linesOf(`"sunat_code":"84121901"`), `/lines/0/sunat_code #3150`},
		{linesOf(`"quantity":"0"`, `"quantity":"-1"`, `"quantity":"0.00000000004"`), `/lines/0/quantity /lines/1/quantity /lines/2/quantity #2024`},
		{linesOf(`"quantity":"0.0000000001","unit_price":"100000000"`), ``},
		{linesOf(`"quantity":"999999999999"`), `/lines/0/unit_price`},
		{linesOf(`"unit_value":"100"`), `/lines/0/unit_value`},
		{linesOf(``, byValue+`"100"`), `/lines/1/unit_value`},
		{linesOf(`"unit_price":"-1"`), `/lines/0/unit_price #2369`},
		{linesOf(`"unit_price":"0.01"`), ``},
		{linesOf(`"unit_price":"0"`, `"unit_price":"0","affectation":"15"`), `/lines/0/unit_price /lines/1/unit_price #3105`},
		{linesOf(``, `"unit_price":"0.004"`), `/lines/1/unit_price #3105`},
		{linesOf(byValue + `"0.004"`), `/lines/0/unit_value #3105`},
		{linesOf(`"plastic_bag":true,"quantity":"99999"`), ``},
		{linesOf(`"plastic_bag":true,"quantity":"100000"`, `"plastic_bag":true,"quantity":"1.5"`), `/lines/0/quantity /lines/1/quantity #2892`},
		{`"currency":"COP","exchange_rate":"0.0009",` + linesOf(`"plastic_bag":true`), ``},
		{`"currency":"PYG","exchange_rate":"0.0005",` + linesOf(`"plastic_bag":true`), `/lines/0/plastic_bag #2892`},
		{linesOf(`"affectation":"17"`, `"affectation":"17"`), ``},
		{linesOf(`"affectation":"17"`, `"affectation":"20"`), `/lines/1/affectation #2644`},
		{linesOf(``, ``, `"affectation":"17"`), `/lines/2/affectation #2644`},
	})
}

func TestCheckDiscountsAndCharges(t *testing.T) {
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{`"discount":{"amount":"0"},"service_charge":{"percent":"0"},` + linesOf(`"discount":{"percent":"0"}`), ``},
		{`"discount":{},"service_charge":{"amount":"1","percent":"1"}`, `/discount /service_charge`},
		{`"discount":{"amount":"-1"},"service_charge":{"percent":"100.1"}`, `/discount/amount /service_charge/percent`},
		{linesOf(`"discount":{"percent":"-1"}`), `/lines/0/discount/percent`},
		{linesOf(`"discount":{"amount":"117.99"}`), ``},
		{linesOf(``, `"discount":{"percent":"100"}`), `/lines/1/discount #3105`},
		{linesOf(`"discount":{"amount":"118.01"}`), `/lines/0/discount`},
		{`"discount":{"percent":"100"},` + linesOf(``, ``), `/discount #3105`},
		{`"discount":{"amount":"118.01"}`, `/discount`},
	})
}

func TestCheckISC(t *testing.T) {
	const at = "/lines/0/isc"
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{linesOf(`"isc":{"system":"01","rate":"10.12345"}`, `"isc":{"system":"02","amount_per_unit":"2"}`, `"isc":{"system":"03","rate":"10","retail_price":"150"}`), ``},
		{linesOf(`"isc":{"system":"04"}`), at + `/system #2041`},
		{linesOf(`"isc":{"system":"01","amount_per_unit":"1","retail_price":"1"}`), at + `/amount_per_unit ` + at + `/rate ` + at + `/retail_price`},
		{linesOf(`"isc":{"system":"01","rate":"0"}`), at + `/rate #3104`},
		{linesOf(`"isc":{"system":"01","rate":"1000"}`), at + `/rate #3102`},
		{linesOf(`"isc":{"system":"01","rate":"10.123456"}`), at + `/rate #3102`},
		{linesOf(`"isc":{"system":"02","rate":"1"}`), at + `/amount_per_unit ` + at + `/rate`},
		{linesOf(`"isc":{"system":"03","rate":"1"}`), at + `/retail_price`},
		{linesOf(`"affectation":"17","isc":{"system":"01","rate":"10"}`), at + ` #2650`},
		{anExport + "," + linesOf(`"affectation":"40","isc":{"system":"01","rate":"10"}`), at + ` #3107`},
	})
}

func BenchmarkNormalizeAndCheck999Lines(b *testing.B) {
	sale, setting := saleFromJSON(b, "{"+aFactura+","+linesOf(make([]string, 999)...)+"}"), checkSetting()
	for i := range sale.Lines {
		sale.Lines[i].Description, sale.Lines[i].Code = "Leche evaporada en lata de 400 g, edición de Año Nuevo", "SKU-000123"
	}
	document, err := Compute(sale, setting)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		var problems fault.Problems
		sale.Normalize()
		sale.check(setting, &problems)
		document.check(sale, &problems)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/999, "ns/line")
}
