package receipt_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
	"github.com/unavez/unavez/internal/testenv"
)

// request reads a sale from JSON members in which ' stands for ". A line needs
// no description and no quantity of one, and a sale no type or buyer.
func request(t *testing.T, members string) *receipt.Sale {
	t.Helper()
	sale := &receipt.Sale{Type: receipt.Factura}
	members = strings.ReplaceAll(members, "{'unit_", "{'quantity':1,'unit_")
	if err := json.Unmarshal([]byte("{"+strings.ReplaceAll(members, "'", `"`)+"}"), sale, json.RejectUnknownMembers(true)); err != nil {
		t.Fatal(err)
	}
	if sale.Reference == nil && sale.Customer == nil {
		sale.Customer = &receipt.Customer{IDType: receipt.RUC, IDNumber: "20000000001", Name: "CLIENTE"}
	}
	for i := range sale.Lines {
		if line := &sale.Lines[i]; line.Line == nil && line.Description == "" {
			line.Description = "Artículo"
		}
	}
	return sale
}

func repeated(line string, count int) string {
	return "'lines':[" + strings.Join(slices.Repeat([]string{line}, count), ",") + "]"
}

// expect computes a sale. want is "name=amount ..." for its totals, or the pointers of its problems, or an error's code.
func expect(t *testing.T, setting *receipt.Setting, sale *receipt.Sale, want string) *receipt.Document {
	t.Helper()
	d, err := receipt.Compute(sale, setting)
	var got []string
	switch {
	case err == nil:
		text, _ := json.Marshal(d.Totals)
		var totals map[string]string
		if err := json.Unmarshal(text, &totals); err != nil {
			t.Fatal(err)
		}
		for pair := range strings.FieldsSeq(want) {
			name, _, _ := strings.Cut(pair, "=")
			got = append(got, name+"="+totals[name])
		}
		d.Number = 1
	case fault.Is(err, fault.ValidationFailed):
		for _, problem := range fault.From(err).Problems {
			got = append(got, problem.Pointer)
		}
	default:
		got = []string{string(fault.From(err).Code)}
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("got %v, want %s (%v)", got, want, err)
	}
	return d
}

func TestReferenceSales(t *testing.T) {
	cases := testenv.ReferenceSales(t)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			var sale receipt.Sale
			if err := json.Unmarshal(c.Request, &sale, json.RejectUnknownMembers(true)); err != nil {
				if unread, ok := errors.AsType[*json.SemanticError](err); !ok || string(unread.JSONPointer) != c.RefusedAt {
					t.Fatal(err)
				}
				return
			}
			want := c.RefusedAt
			for name, amount := range c.Totals {
				want += " " + name + "=" + amount
			}
			expect(t, receipttest.Setting(), &sale, strings.TrimSpace(want))
		})
	}
}

func TestAmounts(t *testing.T) {
	const advance = `'prepayments':[{'type':'factura','series':'F900','number':7,'amount':%s}]`
	for _, c := range []struct{ name, sale, want string }{
		{"tax is rounded once", repeated(`{'unit_price':10}`, 250), "taxed=2118.64 igv=381.36 payable=2500.00"},
		{"values of a cent are taxed together", repeated(`{'unit_value':0.01}`, 999), "taxed=9.99 igv=1.80"},
		{"a gift's price includes tax", `'lines':[{'unit_price':11.80,'affectation':'11'}]`, "free=10.00 free_igv=1.80 igv=0.00 payable=0.00"},
		{"a free bag is taxed", `'lines':[{'unit_price':0.10,'affectation':'15','plastic_bag':true}]`, "icbper=0.50 payable=0.50"},
		{"a bag in dollars", `'currency':'USD','exchange_rate':3.75,'lines':[{'unit_price':1,'plastic_bag':true}]`, "icbper=0.13"},
		{"ISC inside a price", `'lines':[{'unit_price':129.80,'isc':{'system':'01','rate':10}}]`, "taxed=100.00 isc=10.00 igv=19.80"},
		{"ISC by unit", `'lines':[{'quantity':10,'unit_price':11.80,'isc':{'system':'02','amount_per_unit':2.5}}]`, "taxed=75.00 isc=25.00 payable=118.00"},
		{"ISC by retail price", `'lines':[{'quantity':2,'unit_value':10,'isc':{'system':'03','rate':30,'retail_price':15}}]`, "isc=9.00 igv=5.22"},
		{"a gift's ISC is not charged", `'lines':[{'unit_value':100,'affectation':'15','isc':{'system':'01','rate':10}}]`, "isc=0.00 free_igv=19.80 payable=0.00"},
		{"a line above six cents has some tax", `'lines':[{'unit_value':0.10,'affectation':'17'}]`, "ivap=0.01"},
		{"a discount spares a line of one cent", `'lines':[{'unit_value':0.01,'affectation':'20'},{'unit_value':100,'affectation':'30'}],'discount':{'percent':90}`, "exempt=0.01 unaffected=9.99"},
		{"an advance pays for the taxed part first", `'lines':[{'unit_value':100},{'unit_value':50,'affectation':'20'}],` + fmt.Sprintf(advance, "128"), "taxed=0.00 igv=0.00 exempt=40.00 payable=40.00"},
		{"an advance reaches the ISC last", `'lines':[{'unit_value':100,'isc':{'system':'01','rate':10}}],` + fmt.Sprintf(advance, "123.90"), "taxed=0.00 isc=5.00 igv=0.90 payable=5.90"},
		{"detracción in soles is pending in dollars", `'currency':'USD','exchange_rate':4,'lines':[{'unit_price':1000}],'detraction':{'code':'037','percent':12,'account':'1','amount':484}`, "detraction=484.00 net_pending=879.00"},
		{"perception in soles", `'currency':'USD','exchange_rate':3.5,'lines':[{'unit_price':100}],'perception':{'code':'53'}`, "perception=1.75 payable=100.00"},
		{"the largest total", `'lines':[{'unit_price':999999999999.99}]`, "taxed=847457627118.64 payable=999999999999.99"},

		{"a whole discount", `'lines':[{'unit_price':5,'discount':{'percent':100}}]`, "/lines/0/discount"},
		{"a global discount past the sale", `'lines':[{'unit_price':5}],'discount':{'amount':5}`, "/discount"},
		{"a line that rounds to nothing", `'lines':[{'unit_value':0.004}]`, "/lines/0/unit_value"},
		{"ISC past the price", `'lines':[{'unit_price':5,'isc':{'system':'02','amount_per_unit':5}}]`, "/lines/0/isc"},
		{"a line past 12 digits", `'lines':[{'quantity':999999999999,'unit_value':999999999999}]`, "/lines/0/unit_value"},
		{"tax past 12 digits", `'lines':[{'unit_value':999999999999}]`, "/lines/0/unit_value"},
		{"a total past 12 digits", repeated(`{'unit_price':999999999999}`, 999), "/lines"},
		{"cents that cannot bear their tax", repeated(`{'unit_price':0.01}`, 999), "/lines"},
		{"a unit value too coarse", `'lines':[{'quantity':900000000000,'unit_price':0.0000000002}]`, "/lines/0/quantity"},
		{"rounding below zero", `'lines':[{'unit_price':0.50}],'rounding':-0.60`, "/rounding"},
		{"an advance past the sale", `'lines':[{'unit_value':100}],` + fmt.Sprintf(advance, "118.01"), "/prepayments/0/amount"},
		{"no rate for perception", `'currency':'USD','lines':[{'unit_price':100}],'perception':{'code':'51'}`, "/exchange_rate"},
		{"no rate for bags, said once", `'currency':'USD',` + repeated(`{'unit_price':1,'plastic_bag':true}`, 2), "/exchange_rate"},
		{"withholding of nothing", `'lines':[{'unit_price':0.10}],'withholding':true`, "/withholding"},
		{"detracción past the total", `'lines':[{'unit_price':100}],'detraction':{'code':'037','percent':12,'account':'1','amount':101}`, "/detraction/amount"},
		{"problems in words hide none in totals", `'series':'F999','lines':[{'unit_price':5,'unit':'??'}],'expected_total':6`, "/lines/0/unit /series /expected_total"},
		{"one bad line hides no other", `'lines':[{'quantity':0,'unit_price':5},{'unit_price':5,'discount':{'amount':6}}],'expected_total':6`, "/lines/0/quantity /lines/1/discount"},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, receipttest.Setting(), request(t, c.sale), c.want) })
	}
}

func TestSaleInSolesKeepsNoExchangeRate(t *testing.T) {
	d := expect(t, receipttest.Setting(), request(t, `'exchange_rate':3.75,'lines':[{'unit_price':5}]`), "payable=5.00")
	if !d.ExchangeRate.IsZero() {
		t.Errorf("the rate is %s", d.ExchangeRate)
	}
}

func TestSeriesChoice(t *testing.T) {
	setting := receipttest.Setting()
	branch := &receipt.Establishment{Code: "0002"}
	setting.Series = []receipt.Series{
		{Type: receipt.Factura, Name: "F001"}, {Type: receipt.Factura, Name: "F002", Establishment: branch},
		{Type: receipt.CreditNote, Name: "BC01"}, {Type: receipt.CreditNote, Name: "FC01"}, {Type: receipt.CreditNote, Name: "FC02", Establishment: branch},
	}
	const lines = `'lines':[{'unit_price':5}]`
	for given, want := range map[string]string{"": "F001 FC01 0000", "f002": "F002 FC02 0002"} {
		d := expect(t, setting, request(t, `'series':'`+given+`',`+lines), "payable=5.00")
		setting.Original = receipttest.Accepted(d)
		note := expect(t, setting, receipttest.WholeCredit(d), "payable=5.00")
		if got := d.Series + " " + note.Series + " " + note.Establishment.BranchCode(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	expect(t, setting, request(t, `'series':'BC01',`+wholeCredit), "/series")
	expect(t, setting, request(t, `'series':'FC01',`+lines), "/series")
	expect(t, setting, request(t, `'type':'boleta',`+lines), "company_not_ready")
}

func TestRateGoesByIssueDateAndStaysWithNotes(t *testing.T) {
	setting := receipttest.Setting()
	setting.Issuer.TaxRegime = receipt.Restaurant
	const lines = `'lines':[{'unit_value':100}]`
	expect(t, setting, request(t, lines), "igv=15.00")
	setting.Original = receipttest.Accepted(expect(t, setting, request(t, `'issue_date':'2026-12-31',`+lines), "igv=10.50"))

	setting.Now, setting.Issuer.TaxRegime = setting.Now.Add(24*time.Hour), receipt.General
	expect(t, setting, request(t, wholeCredit), "igv=10.50")
	expect(t, setting, request(t, `'type':'debit_note','reference':{'document_id':'F001-1'},'reason_code':'02','reason':'Ajuste',`+lines), "igv=10.50")

	setting.Original, setting.Issuer.TaxRegime = nil, receipt.Restaurant
	expect(t, setting, request(t, `'type':'credit_note','reference':{'type':'boleta','series':'B900','number':1,'issue_date':'2025-06-01'},'reason_code':'07','reason':'Ajuste',`+lines), "igv=10.00")
}
