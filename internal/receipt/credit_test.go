package receipt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

const (
	credit      = `'type':'credit_note','reference':{'document_id':'F001-1'},'reason':'Devolución',`
	wholeCredit = credit + `'reason_code':'01'`
	partCredit  = credit + `'reason_code':'07',`
	firstUnit   = partCredit + `'lines':[{'line':1,'quantity':1}]`
	exceeds     = "credit_exceeds_original"
)

// step is a request and what expect wants of it.
type step struct{ sale, want string }

func TestCreditNotesInTurn(t *testing.T) {
	const threeAtTen = `'lines':[{'quantity':3,'unit_price':10}]`
	for name, steps := range map[string][]step{
		"each unit gives back its shelf price": {
			{threeAtTen, "igv=4.58"},
			{firstUnit, "igv=1.53 payable=10.00"}, {firstUnit, "igv=1.52 payable=10.00"}, {firstUnit, "igv=1.53 payable=10.00"},
			{firstUnit, exceeds},
		},
		"the last part takes the remainders": {
			{threeAtTen + `,'discount':{'amount':1},'service_charge':{'amount':1},'rounding':-0.05`, "payable=29.95"},
			{firstUnit, "service_charge=0.33 rounding=0.00 payable=10.00"},
			{partCredit + `'lines':[{'line':1}]`, "service_charge=0.67 rounding=-0.05 payable=19.95"},
			{partCredit + `'lines':[{'line':1}]`, exceeds},
		},
		"a rounding down holds an earlier part within the total": {
			{`'lines':[{'unit_price':12.33},{'unit_price':0.01}],'rounding':-0.04`, "payable=12.30"},
			{firstUnit, "payable=12.30"}, {partCredit + `'lines':[{'line':2}]`, "payable=0.00"},
		},
		"the whole does not fit after a part": {{threeAtTen, "payable=30.00"}, {firstUnit, "payable=10.00"}, {wholeCredit, exceeds}},
		"a line twice counts twice": {
			{threeAtTen, "payable=30.00"},
			{partCredit + repeated(`{'line':1,'quantity':2}`, 2), exceeds},
			{partCredit + repeated(`{'line':1,'quantity':1.5}`, 2), "igv=4.58 payable=30.00"},
		},
		"described lines count against the total": {
			{threeAtTen, "payable=30.00"},
			{partCredit + `'lines':[{'unit_price':20.01}]`, "payable=20.01"},
			{firstUnit, exceeds}, {partCredit + `'lines':[{'unit_price':10}]`, exceeds}, {partCredit + `'lines':[{'unit_price':9.99}]`, "payable=9.99"},
		},
		"each base has its own cap, but not for reason 10": {
			{`'lines':[{'unit_price':100,'affectation':'20'}]`, "exempt=100.00"},
			{partCredit + `'lines':[{'unit_price':50}]`, exceeds},
			{credit + `'reason_code':'10','lines':[{'unit_price':50}]`, "payable=50.00"},
		},
		"a note under reason 10 uses up no base": {
			{`'lines':[{'unit_price':118},{'unit_price':50,'affectation':'20'}]`, "payable=168.00"},
			{credit + `'reason_code':'10','lines':[{'unit_price':40}]`, "payable=40.00"}, {firstUnit, "payable=118.00"},
		},
		"no more IGV is given back than was charged": {
			{`'lines':[{'unit_price':118},{'unit_price':50,'affectation':'20'}]`, "payable=168.00"},
			{partCredit + `'lines':[{'unit_price':40}]`, "payable=40.00"}, {firstUnit, exceeds},
		},
		"rice is capped under reason 10 too, since it is issued under 12": {
			{threeAtTen, "payable=30.00"}, {credit + `'reason_code':'10','lines':[{'unit_price':5,'affectation':'17'}]`, exceeds},
		},
		"the base of IVAP is no base of IGV": {
			{`'lines':[{'unit_price':104,'affectation':'17'}]`, "ivap=4.00"}, {partCredit + `'lines':[{'unit_price':5}]`, exceeds},
		},
		"parts share a note with described lines": {
			{`'lines':[{'quantity':3,'unit_price':10},{'unit_price':118}],'service_charge':{'percent':10}`, "service_charge=12.54 payable=160.54"},
			{partCredit + `'lines':[{'unit_value':5},{'line':1,'quantity':1}]`, "taxed=13.47 igv=2.43 service_charge=0.85 payable=16.75"},
			{partCredit + `'lines':[{'line':1}]`, "igv=3.05 service_charge=1.69 payable=21.69"},
			{partCredit + `'lines':[{'line':2}]`, exceeds},
		},
		"another problem comes before the cap": {
			{threeAtTen, "payable=30.00"}, {partCredit + `'series':'FC99','lines':[{'line':1,'quantity':4}]`, "/series"},
		},
		"gifts are credited once": {
			{`'lines':[{'unit_value':10,'affectation':'15'}]`, "payable=0.00"}, {wholeCredit, "free=10.00"}, {wholeCredit, exceeds},
		},
		"new installments and corrected words use up nothing": {
			{threeAtTen + `,'installments':[{'due_date':'2035-01-31','amount':30}]`, "payable=30.00"},
			{credit + `'reason_code':'13','installments':[{'due_date':'2035-02-28','amount':25}]`, "payable=0.00 net_pending=25.00"},
			{credit + `'reason_code':'03','lines':[{'unit_price':0}]`, "payable=0.00"},
			{wholeCredit, "payable=30.00"},
		},
		"lines that were all rounded up are taxed again as a note": {
			{repeated(`{'quantity':2,'unit_price':10}`, 999), "payable=19980.00"},
			{partCredit + everyLine(999), "igv=1523.90 payable=9990.00"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			setting := receipttest.Setting()
			setting.Original = receipttest.Accepted(expect(t, setting, request(t, steps[0].sale), steps[0].want))
			for _, step := range steps[1:] {
				if note := expect(t, setting, request(t, step.sale), step.want); note != nil {
					setting.Original.Dependents = append(setting.Original.Dependents, note)
				}
			}
		})
	}
}

// everyLine credits one unit of each line.
func everyLine(count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf("{'line':%d,'quantity':1}", i+1)
	}
	return "'lines':[" + strings.Join(parts, ",") + "]"
}

func TestNoteOnRiceTakesReason12(t *testing.T) {
	setting := receipttest.Setting()
	setting.Original = receipttest.Accepted(expect(t, setting, request(t, `'lines':[{'unit_value':100,'affectation':'17'}]`), "ivap=4.00"))
	if note := expect(t, setting, request(t, wholeCredit), "ivap=4.00"); note.ReasonCode != "12" {
		t.Errorf("the reason is %s", note.ReasonCode)
	}
	expect(t, setting, request(t, partCredit+`'lines':[{'unit_value':1,'affectation':'17'},{'unit_value':1}]`), "/lines/1/affectation")
}

func TestOwnAdvanceIsDeductedUpToWhatIsLeft(t *testing.T) {
	setting := receipttest.Setting()
	advance := receipttest.Accepted(expect(t, setting, request(t, `'lines':[{'unit_price':118},{'unit_price':118,'affectation':'20'}]`), "payable=236.00"))
	setting.Original, setting.Advances = advance, []*receipt.Related{advance}
	const final = `'lines':[{'unit_value':1000},{'unit_value':1000,'affectation':'20'}],'prepayments':[{'document_id':'F001-1'`
	for _, step := range []step{
		{final + `,'amount':236.01}]`, "/prepayments/0/amount"},
		{final + `,'amount':118}]`, "taxed=950.00 igv=171.00 exempt=941.00"},
		{partCredit + `'lines':[{'unit_price':18}]`, "payable=18.00"},
		{final + `}]`, "prepaid=100.00"},
		{final + `}]`, "/prepayments/0/amount"},
	} {
		if d := expect(t, setting, request(t, step.sale), step.want); d != nil {
			advance.Dependents = append(advance.Dependents, d)
		}
	}
	if got, want := advance.Dependents[0].Prepayments[0].Link, (receipt.Link{DocumentID: "F001-1", Type: receipt.Factura, Series: "F001", Number: 1}); got != want {
		t.Errorf("the advance is %+v, want %+v", got, want)
	}
}

func TestOnlyAWholeCreditAnnuls(t *testing.T) {
	for name, c := range map[string]struct {
		notes    []step
		annulled bool
	}{
		"no note":                  {nil, false},
		"the whole":                {[]step{{wholeCredit, "payable=20.00"}}, true},
		"a part":                   {[]step{{firstUnit, "payable=10.00"}}, false},
		"every part":               {[]step{{firstUnit, "payable=10.00"}, {firstUnit, "payable=10.00"}}, true},
		"the whole, described":     {[]step{{wholeCredit + `,'lines':[{'unit_price':20}]`, "payable=20.00"}}, true},
		"a discount of what's due": {[]step{{credit + `'reason_code':'04','lines':[{'unit_price':20}]`, "payable=20.00"}}, false},
	} {
		setting := receipttest.Setting()
		final := `'lines':[{'quantity':2,'unit_price':15}],'prepayments':[{'series':'F900','number':7,'amount':10}]`
		setting.Original = receipttest.Accepted(expect(t, setting, request(t, final), "payable=20.00"))
		for _, note := range c.notes {
			setting.Original.Dependents = append(setting.Original.Dependents, expect(t, setting, request(t, note.sale), note.want))
		}
		if got := setting.Original.Annulled(); got != c.annulled {
			t.Errorf("%s: annulled is %t", name, got)
		}
	}
}
