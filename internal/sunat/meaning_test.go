package sunat

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
)

func expecting(fileName string) Expected {
	return Expected{FileName: fileName, Hash: "ours=", Buyer: "20100070970", FirstAttempt: noon}
}

func TestMeaningOfEveryCode(t *testing.T) {
	named := map[string][2]Outcome{} // for a boleta, and for a summary
	for codes, outcomes := range map[string][2]Outcome{
		"0101 0102 0103 0104 0105 0106 0111 0112 0113 0154 1078": {CredentialsRefused, CredentialsRefused},
		"2325 2326 2327 2328 2010 2011 3462 3504":                {IssuerUnfit, IssuerUnfit},
		"0151 0152 0153 0155 0156 0157 0158 0159 0160 0161 0306": {FileRefused, FileRefused},
		"1032 1033 2109 2403 4000":                               {Duplicate, SummaryRepeats},
		"1079":                                                   {LateBoleta, SummaryRefused},
		"0402":                                                   {Uncertain, SummaryRepeats},
		"2223 2282 2323 2324 2987":                               {Rejected, SummaryRepeats},
		"2236 2301":                                              {Rejected, SummaryEarly},
	} {
		for code := range strings.FieldsSeq(codes) {
			named[code] = outcomes
		}
	}
	for number := range 4500 {
		code := fmt.Sprintf("%04d", number)
		want, isNamed := named[code]
		if !isNamed && number >= 1000 && number <= 3999 {
			want = [2]Outcome{Rejected, SummaryRefused}
		} else if !isNamed {
			want = [2]Outcome{Uncertain, Uncertain}
		}
		bill, summary := read(SendBill, coded(code)), read(SendSummary, coded(code))
		got := [2]Outcome{Meaning(bill, expecting(boletaFile)), Meaning(summary, expecting(summaryFile))}
		if got != want {
			t.Errorf("fault %s means %v, want %v", code, got, want)
		}
		if doubt := LeavesDoubt(bill, got[0]); doubt != (number < 1000 || number > 4000) {
			t.Errorf("fault %s leaves doubt: %v", code, doubt)
		}
	}
}

func TestMeaning(t *testing.T) {
	summaryCDR := func(code string) string {
		return testCDR{file: summaryFile, label: "RC-20270102-1", code: code}.in("content")
	}
	validity := func(data string) string { return `{"success":true,"data":{` + data + `}}` }
	for _, test := range []struct {
		name      string
		operation Operation
		body      string
		want      Outcome
	}{
		{"CDR 0", SendBill, testCDR{}.sent(), Accepted},
		{"CDR with a padded number", SendBill, testCDR{label: "F001-00000007", file: ruc + "-01-F001-00000007"}.sent(), Accepted},
		{"CDR in an oddly named entry", SendBill, testCDR{file: "constancia"}.sent(), Accepted},
		{"CDR with our hash", SendBill, testCDR{hash: "ours="}.sent(), Accepted},
		{"CDR that rejects", SendBill, testCDR{code: "2800"}.sent(), Rejected},
		{"CDR with a passing code", SendBill, testCDR{code: "0109"}.sent(), Uncertain},
		{"CDR of another number", SendBill, testCDR{label: "F001-70"}.sent(), Uncertain},
		{"rejection of another number", SendBill, testCDR{label: "F001-8", code: "2800"}.sent(), Uncertain},
		{"CDR of a note with our number", SendBill, testCDR{file: ruc + "-07-F001-7"}.sent(), Uncertain},
		{"CDR of another issuer", SendBill, testCDR{file: "20100070970-01-F001-7"}.sent(), Uncertain},
		{"CDR with another hash", SendBill, testCDR{hash: "theirs="}.sent(), Uncertain},
		{"empty CDR", SendBill, soap("<sendBillResponse><applicationResponse/></sendBillResponse>"), Uncertain},
		{"status 0 with no CDR", SendBill, status("0", ""), Uncertain},
		{"reply cut short", SendBill, strings.TrimSuffix(testCDR{}.sent(), "</e:Envelope>"), Uncertain},
		{"no body", SendBill, "", Uncertain},
		{"HTML", SendBill, "<html><body><h1>2800 Bad Gateway</h1><hr></body></html>", Uncertain},
		{"fault without a code", SendBill, faultOf("env:Server", "Internal Error"), Uncertain},
		{"1079 on a factura", SendBill, coded("1079"), Rejected},

		{"ticket", SendSummary, soap("<sendSummaryResponse><ticket>17</ticket></sendSummaryResponse>"), Ticketed},
		{"empty ticket", SendSummary, soap("<sendSummaryResponse><ticket/></sendSummaryResponse>"), Uncertain},
		{"in process", GetStatus, status("98", ""), TicketPending},
		{"in process, padded", GetStatus, status("0098", ""), TicketPending},
		{"done", GetStatus, status("0", summaryCDR("0")), Accepted},
		{"done without a CDR", GetStatus, status("0", ""), Uncertain},
		{"done, for another file", GetStatus, status("0", testCDR{}.in("content")), Uncertain},
		{"refused", GetStatus, status("99", summaryCDR("2514")), SummaryRefused},
		{"refused as a repeat", GetStatus, status("99", summaryCDR("2282")), SummaryRepeats},
		{"refused without a CDR", GetStatus, status("99", ""), Uncertain},
		{"refused with a CDR that accepts", GetStatus, status("99", summaryCDR("0")), Uncertain},
		{"unknown ticket, as a fault", GetStatus, coded("0127"), TicketLost},

		{"our CDR", GetStatusCDR, testCDR{}.fetched(), Accepted},
		{"our rejection", GetStatusCDR, testCDR{code: "2800"}.fetched(), Rejected},
		{"our rejection, for the certificate", GetStatusCDR, testCDR{code: "2325"}.fetched(), IssuerUnfit},
		{"our buyer, padded", GetStatusCDR, testCDR{party: "6 - 20100070970 "}.fetched(), Accepted},
		{"answered within the slack", GetStatusCDR, testCDR{clock: "11:55:00"}.fetched(), Accepted},
		{"answered before we sent", GetStatusCDR, testCDR{clock: "11:54:59"}.fetched(), Inconclusive},
		{"answered before, in UTC", GetStatusCDR, testCDR{clock: "16:00:00Z"}.fetched(), Inconclusive},
		{"answered at no time", GetStatusCDR, testCDR{clock: "?"}.fetched(), Inconclusive},
		{"no buyer", GetStatusCDR, testCDR{party: "6-"}.fetched(), Inconclusive},
		{"another buyer", GetStatusCDR, testCDR{party: "6-20131312955"}.fetched(), NumberTaken},
		{"our hash outweighs the rest", GetStatusCDR, testCDR{hash: "ours=", party: "6-1", clock: "01:00:00"}.fetched(), Accepted},
		{"another hash", GetStatusCDR, testCDR{hash: "theirs="}.fetched(), NumberTaken},
		{"another number's CDR", GetStatusCDR, testCDR{label: "F001-8", party: "6-1"}.fetched(), Uncertain},
		{"eFact's bare document", GetStatusCDR, soap("<getStatusCdrResponse>" + testCDR{}.in("document") + "</getStatusCdrResponse>"), Accepted},
		{"no CDR", GetStatusCDR, status("0127", ""), Inconclusive},
		{"CDR promised and not given", GetStatusCDR, status("0004", ""), Inconclusive},
		{"absent", GetStatusCDR, status("0011", ""), Absent},
		{"absent, as a fault", GetStatusCDR, coded("0011"), Absent},
		{"a refusal of the query", GetStatusCDR, coded("2800"), Uncertain},
		{"bad login", GetStatusCDR, coded("0102"), CredentialsRefused},
		{"held", ConsultStatus, status("0001", ""), HeldAccepted},
		{"held as rejected", ConsultStatus, status("0002", ""), HeldRejected},
		{"voided", ConsultStatus, status("0003", ""), Voided},
		{"not held", ConsultStatus, status("0011", ""), Absent},
		{"another's", ConsultStatus, status("0012", ""), Inconclusive},

		{"valid", Validate, validity(`"estadoCp":"1"`), Accepted},
		{"valid, as a number", Validate, validity(`"estadoCp":1`), Accepted},
		{"valid, asked by the issuer", Validate, validity(`"estadoCp":"1","observaciones":["- ha sido emitido a otro contribuyente."]`), Accepted},
		{"valid, with a mismatch", Validate, validity(`"estadoCp":"1","observaciones":["- El importe no coincide"]`), Inconclusive},
		{"unreported", Validate, validity(`"estadoCp":"0"`), Absent},
		{"annulled", Validate, validity(`"estadoCp":"2"`), Voided},
		{"no state", Validate, validity(""), Uncertain},
		{"not JSON", Validate, "<html>", Uncertain},
	} {
		expected := expecting(facturaFile)
		if test.operation == SendSummary || test.operation == GetStatus {
			expected = Expected{FileName: summaryFile}
		}
		if reply := read(test.operation, test.body); Meaning(reply, expected) != test.want {
			t.Errorf("%s: %s, want %s (code %q, failure %q)", test.name, Meaning(reply, expected), test.want, reply.Code, reply.Failure)
		}
	}
}

func TestBlames(t *testing.T) {
	lines := []receipt.Name{
		{Type: receipt.Boleta, Series: "B001", Number: 1}, {Type: receipt.Boleta, Series: "B001", Number: 12},
		{Type: receipt.CreditNote, Series: "B001", Number: 12},
	}
	for message, want := range map[string]int{
		"texto - Error en la linea: 2: 2514 (nodo: x)": 1,
		"En la línea 3, B001-1 no está informada":      2,
		"ya informado [[03-B001-00000012, 1]]":         1,
		"ya informado 07-B001-12":                      2,
		"Error en la linea: 4":                         -1,
		"B001-120 en RC-20270102-1, ticket: 1":         -1,
	} {
		if index, named := (Reply{Message: message}).Blames(lines); named != (want >= 0) || named && index != want {
			t.Errorf("%q blames %d (%v), want %d", message, index, named, want)
		}
	}
}
