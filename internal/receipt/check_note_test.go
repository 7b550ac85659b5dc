package receipt

import "testing"

const (
	aCreditNote = `"type":"credit_note","reference":{"document_id":"ours"},"reason_code":"01","reason":"Anulación"`
	aPart       = `"lines":[{"line":1,"quantity":"1"}]`
	newTerms    = `"reason_code":"13","installments":[{"due_date":"2027-03-14","amount":"118"}]`
)

var aDebitNote = aCreditNote + `,"type":"debit_note",` + linesOf("")

func withOriginal(original *Related) *Setting {
	setting := checkSetting()
	setting.Original = original
	return setting
}

func TestCheckCreditNote(t *testing.T) {
	original := ourDocument(t, aFactura+`,"issue_date":"2027-03-13","installments":[{"due_date":"2027-04-01","amount":"118"}]`, Accepted)
	runRuleCases(t, aCreditNote, withOriginal(original), []ruleCase{
		{``, ``},
		{`"reason_code":"","reason":""`, `/reason /reason_code #2128`},
		{`"reason_code":"14"`, `/reason_code #2172`},
		{textOf("reason", 500), ``},
		{textOf("reason", 501), `/reason #2135`},
		{`"reason_code":"07"`, `/lines`},
		{`"reason_code":"07",` + aPart, ``},
		{`"reason_code":"04",` + linesOf(`"unit_price":"10"`), ``},
		{`"reason_code":"03",` + linesOf(`"unit_price":"0"`), ``},
		{`"reason_code":"11",` + aPart, `/reason_code #2642`},
		{`"reason_code":"11",` + linesOf(``), `/lines/0/affectation #2642`},
		{`"reason_code":"12",` + aPart, `/reason_code #2644`},
		{`"reason_code":"12",` + linesOf(``), `/lines/0/affectation #2644`},
		{`"lines":[{"line":0,"quantity":"1"},{"line":2,"quantity":"0"}]`, `/lines/0/line /lines/1/line /lines/1/quantity`},
		{`"lines":[{"line":1}]`, ``},
		{`"lines":[{"line":1,"quantity":"0.5"},{"description":"Flete","quantity":"1","unit_price":"1"}]`, ``},
		{`"lines":[{"line":1,"quantity":"0.5"},{"description":"Arroz","quantity":"1","unit_price":"1","affectation":"17"}]`, `/lines/1/affectation #2644`},
		{`"customer":{"id_number":"20000000001"}`, ``},
		{`"customer":{"id_type":"foreign","id_number":"20000000001"}`, `/customer/id_type`},
		{`"discount":{"percent":"0"}`, ``},
		{`"discount":{"percent":"1"},"service_charge":{"amount":"1"},"rounding":"-0.01"`, `/discount /rounding /service_charge`},
		{`"lines":[{"line":1,"quantity":"1","unit_price":"1","affectation":"20"}]`, `/lines/0/affectation /lines/0/unit_price`},
		{`"issue_date":"2027-03-13"`, ``},
		{`"issue_date":"2027-03-12"`, `/issue_date #2885`},
		{`"issue_date":"2027-03-12","reason_code":"10",` + aPart, ``},
		{`"currency":"PEN","reference":{"series":"F001","issue_date":"2027-03-13"},"customer":{"id_type":"ruc","id_number":"20000000001","name":"CLIENTE"}`, ``},
		{`"currency":"USD"`, `/currency #3209`},
		{`"reference":{"issue_date":"2027-03-14"}`, `/reference/issue_date`},
		{`"customer":{"id_type":"ruc","id_number":"20131312955","name":"OTRO"}`, `/customer/id_number`},
		{`"series":"BC01"`, `/series`},
		{`"operation_type":"0101","country_of_use":"US","withholding":true,"perception":{},"prepayments":[{}],"installments":[{}],` + aDetraction,
			`/country_of_use /detraction /installments /operation_type /perception /prepayments /withholding`},
		{newTerms, ``},
		{`"reason_code":"13"`, `/installments #3257`},
		{newTerms + "," + aPart, `/lines #3315`},
		{newTerms + `,"installments":[{"due_date":"2027-03-13","amount":"118"}]`, `/installments/0/due_date #3321`},
		{newTerms + `,"installments":[{"due_date":"2027-03-14","amount":"118.01"}]`, `/installments #3320`},
	})
}

func TestCheckNoteAgainstItsOriginal(t *testing.T) {
	against := func(members string, cases ...ruleCase) {
		t.Helper()
		runRuleCases(t, aCreditNote, withOriginal(ourDocument(t, members, Pending)), cases)
	}
	against(aFactura, ruleCase{newTerms + `,"installments":[{"due_date":"2027-04-01","amount":"1"}]`, `/reason_code #3260`})
	against(aFactura+`,"issue_date":"2027-03-16"`, ruleCase{``, `/issue_date #2885`})
	against(anExport, ruleCase{``, ``}, ruleCase{`"reason_code":"11",` + aPart, ``})
	against(aFactura+","+linesOf(`"affectation":"17"`),
		ruleCase{`"reason_code":"12"`, ``},
		ruleCase{`"reason_code":"12",` + aPart, ``},
		ruleCase{`"reason_code":"11",` + aPart, `/reason_code #2642`},
		ruleCase{`"reason_code":"10","issue_date":"2027-03-14",` + aPart, `/issue_date #2885`},
		ruleCase{`"lines":[{"line":1,"quantity":"0.5"},{"description":"Flete","quantity":"1","unit_price":"1"}]`, `/lines/1/affectation #2644`},
		ruleCase{`"reason_code":"09",` + linesOf(`"affectation":"17"`), ``},
		ruleCase{`"reason_code":"09",` + linesOf(`"affectation":"17"`, ``), `/lines/1/affectation #2644`},
	)
	against(aBoleta+`,"issue_date":"2027-03-10",`+linesOf(`"plastic_bag":true,"quantity":"2"`),
		ruleCase{`"issue_date":"2027-03-10"`, ``},
		ruleCase{`"reason_code":"09",` + aPart, ``},
		ruleCase{`"reason_code":"05",` + aPart, ``},
		ruleCase{`"reason_code":"04",` + aPart, ``},
		ruleCase{`"reason_code":"08",` + aPart, ``},
		ruleCase{`"lines":[{"line":1,"quantity":"0.5"}]`, `/lines/0/quantity #3236`},
		ruleCase{newTerms, `/reason_code #3259`},
		ruleCase{aDebitNote + "," + linesOf(`"unit_price":"700.01"`), `/customer #2514`},
		ruleCase{aDebitNote + `,"customer":{"id_type":"dni","id_number":"00000001","name":"CLIENTE"},` + linesOf(`"unit_price":"700.01"`), ``},
	)
	for _, status := range []Status{Rejected, Cancelling, Cancelled} {
		runRuleCases(t, aCreditNote, withOriginal(ourDocument(t, aFactura, status)), []ruleCase{
			{``, `/reference/document_id #2120`},
			{aDebitNote, `/reference/document_id #2207`},
		})
	}
	note := ourDocument(t, aFactura, Accepted)
	note.Document.Type = DebitNote
	runRuleCases(t, aCreditNote, withOriginal(note), []ruleCase{{``, `/reference/document_id #2116`}})
}

func TestCheckNoteOnDocumentIssuedElsewhere(t *testing.T) {
	base := aFactura + "," + aCreditNote + `,"reference":{"document_id":"","type":"factura","series":"E001","number":7,"issue_date":"2026-12-01"}`
	runRuleCases(t, base, checkSetting(), []ruleCase{
		{``, ``},
		{`"reference":null`, `/reference #2524`},
		{`"reference":{"type":""}`, ``},
		{`"reference":{"type":"","series":"0001"}`, `/reference/type`},
		{`"reference":{"document_id":"gone"}`, `/reference/document_id #2119`},
		{`"reference":{"series":"B001","number":0,"issue_date":null}`, `/reference/issue_date /reference/number /reference/series #2117`},
		{`"reference":{"issue_date":"2027-03-16"}`, `/issue_date #2885`},
		{`"reference":{"type":"boleta","series":"0001"},"customer":null`, ``},
		{`"customer":null`, `/customer #2679`},
		{`"customer":{` + textOf("name", 1500) + `}`, ``},
		{`"customer":{` + textOf("name", 1501) + `}`, `/customer/name #2022`},
		{`"lines":[]`, `/lines`},
		{aPart, `/lines/0/line`},
		{newTerms + `,"lines":[]`, ``},
	})
}

func TestCheckDebitNote(t *testing.T) {
	penalty := `"reason_code":"13",` + linesOf(`"affectation":"30"`)
	runRuleCases(t, aDebitNote, withOriginal(ourDocument(t, aFactura, Accepted)), []ruleCase{
		{``, ``},
		{aDetraction, ``},
		{`"detraction":{"code":"037","percent":"12"}`, `/detraction/account #3034`},
		{`"reason_code":"04"`, `/reason_code #2172`},
		{`"lines":[]`, `/lines`},
		{aPart, `/lines/0/line`},
		{linesOf(`"unit_price":"0"`), `/lines/0/unit_price #3105`},
		{`"issue_date":"2027-03-14"`, `/issue_date #2885`},
		{`"issue_date":"2027-03-14","reason_code":"03"`, ``},
		{penalty, ``},
		{`"reason_code":"13"`, `/lines/0/affectation #3507`},
	})
	runRuleCases(t, aFactura+","+aDebitNote+`,"reference":null,`+penalty, checkSetting(), []ruleCase{
		{``, ``},
		{`"customer":null`, `/reference #2524`},
		{`"series":"BD01"`, `/reference #2524`},
		{`"reason_code":"03"`, `/reference #2524`},
	})
}
