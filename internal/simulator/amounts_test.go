package simulator

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/ubl"
)

func TestEveryReferenceSaleIsAcceptedUnobserved(t *testing.T) {
	file, err := os.ReadFile(testenv.Shared(t, "cases/sales.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name    string         `json:"name"`
		Request jsontext.Value `json:"request"`
		Totals  jsontext.Value `json:"totals"`
	}
	if err := json.Unmarshal(file, &cases); err != nil || len(cases) == 0 {
		t.Fatal(len(cases), err)
	}
	w := newWorld(t)
	for _, sale := range cases {
		if sale.Totals == nil {
			continue
		}
		document := w.issue(string(sale.Request))
		if reply := w.send(document); codes(reply) != "0" {
			t.Errorf("%s: %s %s %q", sale.Name, reply.Code, reply.Message, reply.Observations)
		}
		if document.Type == receipt.Boleta {
			reported := w.issue(string(sale.Request))
			w.expect(w.settle(report(reported)), "0")
		}
	}
}

func TestSumsRejectAFacturaAndObserveABoleta(t *testing.T) {
	w := newWorld(t)
	for _, test := range []struct{ old, new, onFactura, onBoleta string }{
		{">118.00</cbc:PayableAmount", ">119.00</cbc:PayableAmount", "0", "0"},
		{">118.00</cbc:PayableAmount", ">119.01</cbc:PayableAmount", "3280", "0 4312"},
		{">118.00</cbc:TaxInclusiveAmount", ">116.99</cbc:TaxInclusiveAmount", "3279", "0 4310 4312"},
		{">100.00</cbc:TaxableAmount", ">102.00</cbc:TaxableAmount", "3277", "0 4299"},
		{">18.00</cbc:TaxAmount><cac:TaxCategory", ">20.00</cbc:TaxAmount><cac:TaxCategory", "3291", "0 4290 4301"},
		{">2</cbc:InvoicedQuantity", ">3</cbc:InvoicedQuantity", "3270", "0 4287 4288"},
		{"<cbc:Percent>18", "<cbc:Percent>15", "3103", "3103"},
		{"<cbc:Percent>18", "<cbc:Percent>17", "3462", "3462"},
		{">118.00</cbc:PayableAmount", ">1,18</cbc:PayableAmount", "0306", "0306"},
	} {
		w.expect(w.send(w.issue(factura), test.old, test.new), test.onFactura)
		w.expect(w.send(w.issue(boleta), test.old, test.new), test.onBoleta)
	}
}

// A sum per line would pass each line and fail the whole.
func TestIGVIsCheckedAgainstTheWholeBase(t *testing.T) {
	w := newWorld(t)
	lines := strings.Repeat(`{"description":"Artículo","quantity":"1","unit_price":"10.00"},`, 250)
	document := w.issue(`{"type":"factura",` + buyer + `,"lines":[` + strings.TrimSuffix(lines, ",") + `]}`)
	for i := range document.Lines {
		document.Lines[i].Value, document.Lines[i].IGV = 8_47, 1_53
	}
	document.Totals.Taxed, document.Totals.IGV = 250*8_47, 250*1_53
	w.expect(w.send(document), "3291")
}

var amountElement = regexp.MustCompile(`currencyID="\w+">([\d.]+)</cbc:(\w+)>`)

func TestNoAmountCanBeTamperedWith(t *testing.T) {
	w := newWorld(t)
	document := w.issue(`{"type":"factura",` + buyer + `,"service_charge":{"percent":"10"},"withholding":true,
		"prepayments":[{"type":"factura","series":"F900","number":1,"amount":"118"}],"lines":[
		{"description":"Con descuento","quantity":"3","unit_value":"400","discount":{"percent":"5"}},
		{"description":"Con ISC","quantity":"2","unit_value":"50","isc":{"system":"01","rate":"20"}},
		{"description":"Bolsa","quantity":"4","unit_value":"0.10","plastic_bag":true},
		{"description":"Exonerado","quantity":"1","unit_value":"30","affectation":"20"},
		{"description":"Inafecto","quantity":"1","unit_value":"40","affectation":"30"},
		{"description":"Regalo","quantity":"1","unit_value":"25","affectation":"13"}]}`)
	xml := string(ubl.Document(document).XML)
	amounts := amountElement.FindAllStringSubmatchIndex(xml, -1)
	if w.expect(w.send(document), "0"); len(amounts) < 60 {
		t.Fatalf("only %d amounts", len(amounts))
	}
	var unchecked []string
	for _, at := range amounts {
		// The checks are called directly: signing each variant would be most of the test's time.
		tampered := xml[:at[2]] + "9" + xml[at[2]:]
		if v := auditXML(t, document.FileName(), tampered); v.refusal == nil && len(v.observations) == 0 {
			unchecked = append(unchecked, xml[at[4]:at[5]]+" "+xml[at[2]:at[3]])
		}
	}
	// SUNAT does not check the base of a discount that has no factor.
	if want := []string{"BaseAmount 1240.40", "BaseAmount 1200.00"}; !slices.Equal(unchecked, want) {
		t.Errorf("unchecked: %q", unchecked)
	}
}
