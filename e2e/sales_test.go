package e2e

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/view"
)

func limaToday() receipt.Date { return receipt.DateOf(time.Now()) }

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// allStand checks that each document ends accepted, and that outside programs find its XML valid and well signed.
func (c caller) allStand(documents []view.Document) {
	c.t.Helper()
	for _, document := range documents {
		if answer := c.reaches(document.ID, receipt.Accepted).Sunat; *answer.Code != "0" || len(answer.Observations) > 0 || !answer.HasCDR {
			c.t.Errorf("%s was answered with %s", document.Label(), jsonOf(answer))
		}
	}
	c.t.Run("XML", func(t *testing.T) {
		schemas := map[receipt.Type]string{receipt.Factura: "Invoice", receipt.Boleta: "Invoice", receipt.CreditNote: "CreditNote", receipt.DebitNote: "DebitNote"}
		folder, bySchema := t.TempDir(), map[string][]string{}
		for _, document := range documents {
			file := filepath.Join(folder, document.FileName()+".xml")
			if err := os.WriteFile(file, []byte(c.during(t).get(document.Links.XML).is(200).body), 0o600); err != nil {
				t.Fatal(err)
			}
			bySchema[schemas[document.Type]] = append(bySchema[schemas[document.Type]], file)
		}
		for schema, files := range bySchema {
			for program, flags := range map[string][]string{
				"xmllint": {"--nonet", "--noout", "--schema", testenv.Shared(t, "sunat/xsd/2.1/maindoc/UBL-"+schema+"-2.1.xsd")},
				"xmlsec1": {"--verify", "--insecure"},
			} {
				if output, err := exec.Command(testenv.Program(t, program), append(flags, files...)...).CombinedOutput(); err != nil {
					t.Errorf("%s: %v\n%s", program, err, output)
				}
			}
		}
	})
}

func TestSales(t *testing.T) {
	demo := newInstall(t).serve().demo()
	for name, test := range map[string]func(*testing.T, caller){
		"set cases": testSetCases, "random carts": testRandomCarts, "hostile text": testHostileText,
		"the answer": testAnswerShape, "preview": testPreview, "dates": testIssueDates,
	} {
		t.Run(name, func(t *testing.T) { test(t, demo.during(t)) })
	}
}

func testSetCases(t *testing.T, c caller) {
	cases := testenv.ReferenceSales(t)
	var issued []view.Document
	for _, sale := range cases {
		t.Run(sale.Name, func(t *testing.T) {
			r := c.during(t).post(documentsPath, string(sale.Request))
			if sale.RefusedAt != "" {
				r.invalidAt(sale.RefusedAt)
				return
			}
			issued = append(issued, decode[view.Document](r.is(201)))
			totals := decode[struct {
				Totals map[string]string `json:"totals"`
			}](r).Totals
			for name, want := range sale.Totals {
				if totals[name] != want {
					t.Errorf("%s is %q and not %q", name, totals[name], want)
				}
			}
		})
	}
	c.allStand(issued)
}

func testRandomCarts(t *testing.T, c caller) {
	var all []view.Document
	for seed := range 30 {
		original := c.issue(jsonOf(receipttest.Carts().Example(seed)))
		credits := []*receipt.Sale{receipttest.WholeCredit(&original.Document)}
		if seed%2 == 1 {
			credits = receipttest.Returns(&original.Document).Example(seed)
		}
		var notes []view.Document
		for _, credit := range credits {
			notes = append(notes, c.issue(jsonOf(credit)))
		}
		if payableOf(notes) != original.Totals.Payable {
			t.Errorf("seed %d: %d notes credit %s of %s", seed, len(notes), payableOf(notes), original.Totals.Payable)
		}
		all = append(append(all, original), notes...)
	}
	c.allStand(all)
}

func testHostileText(t *testing.T, c caller) {
	const name = `PEÑA & O'HARA <b>"SUR"</b> ]]> &amp; <!-- 🦙`
	const description = name + "\nsegunda\tlínea"
	var issued []view.Document
	for _, documentType := range []receipt.Type{receipt.Factura, receipt.Boleta} {
		original := c.issue(object(nil, property("type", string(documentType)), `"note": `+jsonOf(name),
			`"customer": `+jsonOf(receipt.Customer{IDType: receipt.RUC, IDNumber: buyerRUC, Name: name + "\r\n", Address: description}),
			`"lines": [{"quantity": 1, "unit_price": 5, "description": `+jsonOf(strings.Replace(description, "\n", "\r\n\a", 1))+`}]`))
		var read struct {
			Name        string `xml:"AccountingCustomerParty>Party>PartyLegalEntity>RegistrationName"`
			Description string `xml:"InvoiceLine>Item>Description"`
		}
		if err := xml.Unmarshal([]byte(c.get(original.Links.XML).is(200).body), &read); err != nil || read.Name != name || read.Description != description {
			t.Errorf("the XML says %q, %v", read, err)
		}
		note := func(noteType string, more ...string) view.Document {
			return c.issue(object(more, property("type", noteType), `"reference": {`+property("document_id", original.ID)+`}`, `"reason_code": "01"`, `"reason": `+jsonOf(description)))
		}
		issued = append(issued, original, note("credit_note"), note("debit_note", aLine))
	}
	c.allStand(issued)
}

func testAnswerShape(t *testing.T, c caller) {
	r := c.post(documentsPath, factura()).is(201)
	answer, document := decode[map[string]jsontext.Value](r), decode[view.Document](r)
	for name, want := range map[string]string{
		"environment": `"test"`, "series": `"F001"`, "number": fmt.Sprint(document.Number), "status": `"pending"`, "attention": "null", "currency": `"PEN"`,
		"amount_in_words": `"CIENTO DIECIOCHO CON 00/100 SOLES"`, "send_by": jsonOf(document.IssueDate.AddDays(3)),
		"sunat": `{"code":null,"message":null,"observations":[],"has_cdr":false}`,
		"qr":    fmt.Sprintf(`"%s|01|F001|%d|18.00|118.00|%s|6|%s|%s|"`, demoRUC, document.Number, document.IssueDate, buyerRUC, document.Hash),
	} {
		if string(answer[name]) != want {
			t.Errorf("%s is %s and not %s", name, answer[name], want)
		}
	}
	for name := range strings.FieldsSeq("exempt unaffected export free ivap isc icbper service_charge prepaid detraction withholding perception") {
		if !strings.Contains(string(answer["totals"]), `"`+name+`":"0.00"`) {
			t.Errorf("totals lack %s: %s", name, answer["totals"])
		}
	}
	file, name := c.get(document.Links.XML).is(200), fmt.Sprintf("filename=%s-01-F001-%d.xml", demoRUC, document.Number)
	if !strings.Contains(file.body, "DigestValue>"+document.Hash+"<") || !strings.HasSuffix(file.header.Get("Content-Disposition"), name) {
		t.Errorf("the XML came as %v, for the hash %s", file.header, document.Hash)
	}
	for _, format := range []string{"", "?format=a4", "?format=ticket80", "?format=TICKET58"} {
		if printed := c.get(document.Links.PDF + format).is(200); !strings.HasPrefix(printed.body, "%PDF") {
			t.Errorf("%q gave %.20q", format, printed.body)
		}
	}
	c.get(document.Links.PDF+"?format=letter").refused(422, "filter_invalid")
}

func testPreview(t *testing.T, c caller) {
	sale := factura(`"external_id": "previewed"`, `"discount": {"percent": 3}`)
	before := c.issue(factura())
	preview := decode[receipt.Document](c.newKey(`"read_only": true`).send("POST", documentsPath+"/preview", sale).is(200))
	issued := c.issue(sale)
	if preview.Totals != issued.Totals || !slices.Equal(preview.Lines, issued.Lines) || preview.Number != 0 || issued.Number != before.Number+1 {
		t.Errorf("after %s, the preview was\n%+v\nand the document\n%+v", before.Label(), preview, issued.Document)
	}
}

func testIssueDates(t *testing.T, c caller) {
	today := limaToday()
	dated := func(days int) string { return property("issue_date", string(today.AddDays(days))) }
	refused := []reply{c.post(documentsPath, factura(dated(-4))), c.post(documentsPath, boleta(dated(-6))), c.post(documentsPath, factura(dated(3)))}
	taken := []reply{c.post(documentsPath, factura(dated(-3))), c.post(documentsPath, boleta(dated(-5))), c.post(documentsPath, factura(dated(2)))}
	if limaToday() != today {
		t.Skip("midnight passed in Lima")
	}
	for i := range refused {
		refused[i].invalidAt("/issue_date")
		taken[i].is(201)
	}
}

func TestOperatorsRates(t *testing.T) {
	in := newInstall(t)
	file, yesterday := filepath.Join(in.folder, "rates.json"), limaToday().AddDays(-1)
	write := func(value string) {
		if err := os.WriteFile(file, fmt.Appendf(nil, `{"igv": [{"from": %q, "value": %q}]}`, yesterday, value), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("0.20")
	in.fails("rates.json: /igv/0/value", "serve", "--listen", "127.0.0.1:0", "--role", "api", "--rates", file)
	write("20")
	c := in.serve("--role", "api", "--rates", file).demo()
	earlier := c.issue(boleta(property("issue_date", string(yesterday.AddDays(-1)))))
	var got []string
	for _, document := range []view.Document{earlier, c.issue(boleta()), c.issue(creditOf(earlier, "01"))} {
		got = append(got, document.Totals.IGV.String())
	}
	if !slices.Equal(got, []string{"18.00", "19.67", "18.00"}) {
		t.Errorf("before the change, after it, and on a note for the first, IGV is %v", got)
	}
}
