package receipt

import (
	"strings"
	"testing"
)

const aDetraction = `"detraction":{"code":"037","percent":"12","account":"00-000-000000"}`

func TestCheckOperation(t *testing.T) {
	const dni, passport = `"customer":{"id_type":"dni","id_number":"00000001"}`, `"customer":{"id_type":"passport"}`
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{`"operation_type":"0101"`, ``},
		{`"operation_type":"2103"`, ``},
		{`"operation_type":"0501"`, `/operation_type #3206`},
		{`"operation_type":"0302"`, `/operation_type #3156`},
		{`"operation_type":"1004",` + aDetraction, `/operation_type #3116`},
		{`"operation_type":"0112",` + dni + "," + linesOf(`"sunat_code":"80131501"`), ``},
		{`"operation_type":"0112"`, `/operation_type #3181`},
		{`"operation_type":"0112",` + passport + "," + linesOf(`"sunat_code":"80131501"`), `/customer/id_type #2800`},
		{`"operation_type":"2106",` + passport, ``},
		{`"operation_type":"2106"`, `/customer/id_type #2800`},
		{`"operation_type":"2106","type":"boleta"`, `/operation_type #3206`},
		{`"operation_type":"0113","type":"boleta",` + linesOf(`"affectation":"30"`), ``},
		{`"operation_type":"0113","type":"boleta"`, `/lines/0/affectation #3240`},
		{`"operation_type":"0113",` + linesOf(`"affectation":"30"`), `/operation_type #3206`},
		{`"operation_type":"0401",` + passport, ``},
		{`"operation_type":"0401","type":"boleta"`, `/customer/id_type #2800`},
		{`"operation_type":"1001"`, `/detraction #3127`},
		{`"operation_type":"0101",` + aDetraction, `/detraction #3128`},
		{`"operation_type":"2001"`, `/perception #3093`},
		{`"operation_type":"2001","installments":[{"due_date":"2027-04-01","amount":"118"}]`, ``},
		{`"operation_type":"0101","perception":{"code":"51"}`, `/perception #3308`},
		{`"country_of_use":"US"`, `/country_of_use`},
	})
}

func TestCheckExport(t *testing.T) {
	const ruc = `"customer":{"id_type":"ruc","id_number":"20000000001"}`
	runRuleCases(t, anExport, checkSetting(), []ruleCase{
		{``, ``},
		{`"customer":{"id_type":"","id_number":""}`, ``},
		{`"customer":null`, `/customer #2021`},
		{ruc, `/customer/id_type #2800`},
		{ruc + `,"legends":[{"code":"2005"}]`, `/customer/id_type #2800`},
		{ruc + `,"operation_type":"0207"`, ``},
		{ruc + `,"operation_type":"0207","type":"boleta"`, `/customer/id_type #2800`},
		{linesOf(`"affectation":"40"`, ``, `"affectation":"31"`), `/lines/1/affectation /lines/2/affectation #2642`},
		{`"operation_type":"0101",` + ruc, `/lines/0/affectation`},
		{ruc + "," + linesOf(``, `"affectation":"40"`), `/lines/1/affectation #2642`},
		{`"operation_type":"0202"`, `/operation_type #3136`},
		{`"country_of_use":"us"`, ``},
		{`"country_of_use":"US","operation_type":"0208"`, ``},
		{`"operation_type":"0201"`, `/country_of_use #3098`},
		{`"country_of_use":"PE"`, `/country_of_use #3099`},
		{`"country_of_use":"USA"`, `/country_of_use #3099`},
		{aDetraction, `/detraction #3128`},
		{`"withholding":true`, `/withholding #3262`},
	})
}

func TestCheckPayment(t *testing.T) {
	installments := func(count int, amount string) string {
		return `"installments":[` + strings.TrimSuffix(strings.Repeat(`{"due_date":"2027-03-16","amount":"`+amount+`"},`, count), ",") + "]"
	}
	cent := linesOf(`"unit_price":"0.01"`)
	runRuleCases(t, aFactura, checkSetting(), []ruleCase{
		{installments(2, "59"), ``},
		{installments(2, "59.01"), `/installments #3319`},
		{installments(999, "1") + "," + linesOf(`"unit_price":"999"`), ``},
		{installments(1000, "1") + "," + linesOf(`"unit_price":"1000"`), `/installments #3246`},
		{installments(1, "118") + `,"issue_date":"2027-03-16"`, `/installments/0/due_date #3267`},
		{`"installments":[{}]`, `/installments/0/amount /installments/0/due_date #3253`},
		{installments(1, "103.84") + "," + aDetraction, ``},
		{installments(1, "118") + "," + aDetraction, `/installments #3319`},
		{installments(1, "114.46") + `,"withholding":true`, ``},
		{`"detraction":{}`, `/detraction/account /detraction/code /detraction/percent #3034`},
		{aDetraction + `,"detraction":{"code":"006"}`, `/detraction/code #3033`},
		{aDetraction + `,"detraction":{"code":"027"}`, `/detraction/code #1004`},
		{aDetraction + `,"detraction":{"percent":"101","amount":"0"}`, `/detraction/amount /detraction/percent #3037`},
		{aDetraction + `,"detraction":{"amount":"118"}`, ``},
		{aDetraction + `,"detraction":{"amount":"118.01"}`, `/detraction/amount`},
		{aDetraction + "," + cent, `/detraction #3037`},
		{`"withholding":true,"type":"boleta"`, `/withholding #3262`},
		{`"withholding":true,` + cent, `/withholding #2968`},
		{`"perception":{"code":"53"}`, ``},
		{`"perception":{"code":"01"}`, `/perception/code #3071`},
		{`"perception":{"code":"51"},` + cent, `/perception #2968`},
		{`"perception":{"code":"51"},` + installments(1, "118"), `/perception #3330`},
		{`"perception":{"code":"51"},` + aDetraction, `/perception #3308`},
	})
}

// ourDocument issues a sale as number 7 of its series.
func ourDocument(t *testing.T, members string, status Status) *Related {
	t.Helper()
	document, err := Compute(saleFromJSON(t, "{"+members+"}"), checkSetting())
	if err != nil {
		t.Fatal(err)
	}
	document.Number = 7
	return &Related{ID: "ours", Status: status, Document: document}
}

func TestCheckPrepayments(t *testing.T) {
	withAdvances := func(advances ...*Related) *Setting {
		setting := checkSetting()
		setting.Advances = advances
		return setting
	}
	const at, byID, byName = "/prepayments/0", `{"document_id":"ours"}`, `{"type":"factura","series":"F001","number":7}`
	final := aFactura + "," + linesOf(`"quantity":"10"`)
	elsewhere := func(change string) string {
		return `"prepayments":[{"type":"factura","series":"F900","number":7,"amount":"118",` + change + `}]`
	}
	runRuleCases(t, final, withAdvances(nil), []ruleCase{
		{elsewhere(`"series":"E001"`), ``},
		{elsewhere(`"series":"1"`), ``},
		{elsewhere(`"type":"boleta","series":"EB01"`), ``},
		{elsewhere(`"series":"B001"`), at + `/series #2521`},
		{elsewhere(`"type":"credit_note"`), at + `/type #2505`},
		{elsewhere(`"number":100000000`), at + `/number #2521`},
		{elsewhere(`"amount":null`), at + `/amount`},
		{elsewhere(`"amount":"0"`), at + `/amount #2503`},
		{`"prepayments":[{}]`, at + `/document_id`},
		{`"prepayments":[` + byID + `]`, at + `/document_id #3218`},
	})
	advance := ourDocument(t, aFactura, Pending)
	runRuleCases(t, final, withAdvances(advance), []ruleCase{
		{`"prepayments":[` + byID + `]`, ``},
		{`"prepayments":[` + byName + `]`, ``},
		{`"prepayments":[{"document_id":"ours","number":8}]`, at + `/document_id`},
		{`"prepayments":[` + byID + `],"currency":"USD"`, at + ` #2071`},
	})
	runRuleCases(t, final, withAdvances(advance, advance), []ruleCase{{`"prepayments":[` + byID + "," + byName + `]`, `/prepayments/1 #2365`}})
	for _, status := range []Status{Rejected, Cancelling, Cancelled} {
		runRuleCases(t, final, withAdvances(ourDocument(t, aFactura, status)), []ruleCase{
			{`"prepayments":[` + byID + `]`, at + `/document_id #3218`},
			{`"prepayments":[` + byName + `]`, at + ` #3218`},
		})
	}
}
