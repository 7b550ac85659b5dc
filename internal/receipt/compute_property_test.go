package receipt_test

import (
	"flag"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

// checkSeeded runs a property on the same cases every time, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("2027"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// issued computes a sale, against its original if it has one, and numbers it.
func issued(t rapid.TB, sale *receipt.Sale, original *receipt.Related) *receipt.Document {
	t.Helper()
	setting := receipttest.Setting()
	setting.Original = original
	d, err := receipt.Compute(sale, setting)
	if err != nil {
		t.Fatalf("refused: %v", err)
	}
	d.Number = 1
	return d
}

func same(t rapid.TB, what string, got, want decimal.Money) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %s, want %s", what, got, want)
	}
}

// addsUp holds a document to the sums that SUNAT and a reader check.
func addsUp(t rapid.TB, d *receipt.Document) {
	t.Helper()
	var value, taxes, total, base, tax, free decimal.Money
	for i, l := range d.Lines {
		taxes, total = taxes+l.IGV+l.IVAP+l.ISC+l.ICBPER, total+l.Total
		if l.Affectation.Free() {
			free += l.Value
		} else {
			value += l.Value
		}
		if l.Affectation == receipt.Taxed || l.Affectation == receipt.Rice {
			base, tax = base+l.Value+l.ISC, tax+l.IGV+l.IVAP
		}
		if miss := l.Tax() - l.TaxBase().Percent(d.TaxRate); l.Value < 0 || l.Affectation.BearsTax() && max(miss, -miss) > 5 {
			t.Fatalf("line %d has a tax of %s on %s", i+1, l.Tax(), l.TaxBase())
		}
	}
	sums := d.Totals
	same(t, "the lines' total", total, value+taxes)
	same(t, "the lines' reference value", free, sums.Free)
	same(t, "the lines' total less advances", total-sums.Prepaid, sums.Value()+sums.Taxes())
	same(t, "payable", sums.Payable, sums.Value()+sums.Taxes()+sums.ServiceCharge+sums.Rounding)
	if sums.Prepaid == 0 {
		same(t, "the lines' value", value, sums.Value())
		same(t, "the lines' tax", tax, sums.IGV+sums.IVAP)
	}
	if miss := tax - base.Percent(d.TaxRate); max(miss, -miss) > 2 {
		t.Fatalf("the tax is %s on %s", tax, base)
	}
}

// shelfTotal is what the contract says that the paid lines come to, in the terms of their prices.
func shelfTotal(sale *receipt.Sale) (sum decimal.Money) {
	less := func(amount decimal.Money, discount *receipt.Adjustment) decimal.Money {
		switch {
		case discount == nil:
			return amount
		case discount.Percent != nil:
			return amount - amount.Percent(*discount.Percent)
		}
		return amount - *discount.Amount
	}
	for _, l := range sale.Lines {
		price := l.UnitPrice
		if price == nil {
			price = l.UnitValue
		}
		if !l.Affectation.Free() {
			sum += less(l.Quantity.Times(*price), l.Discount)
		}
	}
	return less(sum, sale.Discount)
}

func TestCartsAddUpToTheShelfPrice(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		sale := receipttest.Carts().Draw(t, "cart")
		d := issued(t, sale, nil)
		addsUp(t, d)
		if sums := d.LineTotals(); d.TaxIncluded {
			same(t, "what the buyer pays", sums.Payable-sums.ICBPER, shelfTotal(sale))
		} else {
			same(t, "the value", sums.Value(), shelfTotal(sale))
		}
	})
}

func roundTrip[T any](t rapid.TB, value *T) *T {
	t.Helper()
	text, err := json.Marshal(value)
	var again T
	if err == nil {
		err = json.Unmarshal(text, &again, json.RejectUnknownMembers(true))
	}
	if err != nil {
		t.Fatal(err)
	}
	return &again
}

func TestCartsAndDocumentsSurviveJSON(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		sale := receipttest.Carts().Draw(t, "cart")
		d := issued(t, sale, nil)
		if again := roundTrip(t, issued(t, roundTrip(t, sale), nil)); !reflect.DeepEqual(d, again) {
			t.Fatalf("got %+v, want %+v", again, d)
		}
	})
}

// credited lists the totals that credit notes give back.
func credited(t receipt.Totals) [13]decimal.Money {
	return [...]decimal.Money{t.Taxed, t.Exempt, t.Unaffected, t.Export, t.Free, t.FreeIGV, t.IGV, t.IVAP, t.ISC, t.ICBPER, t.ServiceCharge, t.Rounding, t.Payable}
}

func TestWholeCreditMirrorsItsOriginal(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		d := issued(t, receipttest.Carts().Draw(t, "cart"), nil)
		note := issued(t, receipttest.WholeCredit(d), receipttest.Accepted(d))
		addsUp(t, note)
		if credited(note.Totals) != credited(d.Totals) {
			t.Fatalf("the note has %+v, want %+v", note.Totals, d.Totals)
		}
		for i, line := range note.Lines {
			if line.Line = 0; d.Totals.Prepaid == 0 && !reflect.DeepEqual(line, d.Lines[i]) {
				t.Fatalf("line %d is %+v, want %+v", i+1, line, d.Lines[i])
			}
		}
	})
}

func TestPartsAddUpToTheWhole(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		d := issued(t, receipttest.Carts().Draw(t, "cart"), nil)
		original := receipttest.Accepted(d)
		returns := receipttest.Returns(d).Draw(t, "returns")
		var sum [13]decimal.Money
		for _, sale := range returns {
			note := issued(t, sale, original)
			addsUp(t, note)
			for i, amount := range credited(note.Totals) {
				sum[i] += amount
			}
			original.Dependents = append(original.Dependents, note)
		}
		if sum != credited(d.Totals) {
			t.Fatalf("the parts come to %v, want %v", sum, credited(d.Totals))
		}
		setting := receipttest.Setting()
		setting.Original = original
		if _, err := receipt.Compute(returns[0], setting); !fault.Is(err, fault.CreditExceedsOriginal) {
			t.Fatalf("one more note gave %v", err)
		}
	})
}
