package receipt_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

var extremes = []string{"0", "-1", "0.0000000001", "0.001", "0.01", "0.07", "0.5", "1", "99.99999", "100", "999", "99999", "5000000000", "999999999999.99"}

// spoil walks a value and now and then zeroes a part of it, as a failed read does, or makes a number extreme.
func spoil(r *rand.Rand, value reflect.Value, oneIn int) {
	hit, extreme := r.IntN(oneIn) == 0, decimal.Must(extremes[r.IntN(len(extremes))])
	switch number := value.Addr().Interface().(type) {
	case *decimal.Decimal:
		if r.IntN(oneIn) < 8 {
			*number = extreme
		}
		return
	case *decimal.Money:
		if r.IntN(oneIn) < 8 {
			*number = extreme.Money()
		}
		return
	}
	switch {
	case hit:
		value.SetZero()
	case value.Kind() == reflect.Pointer && !value.IsNil():
		spoil(r, value.Elem(), oneIn)
	case value.Kind() == reflect.Slice:
		for i := range value.Len() {
			spoil(r, value.Index(i), oneIn)
		}
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			spoil(r, field, oneIn)
		}
	}
}

// computeSpoilt returns a sound document or nil, and fails on any error but a refusal.
func computeSpoilt(t *testing.T, r *rand.Rand, sale *receipt.Sale, setting *receipt.Setting) *receipt.Document {
	sale = roundTrip(t, sale)
	spoil(r, reflect.ValueOf(sale).Elem(), 60)
	d, err := receipt.Compute(sale, setting)
	if err != nil {
		if !fault.Is(err, fault.ValidationFailed) && !fault.Is(err, fault.CreditExceedsOriginal) {
			t.Fatal(err)
		}
		return nil
	}
	sums := d.Totals
	if d.AmountInWords == "" || min(sums.Taxed, sums.IGV, sums.IVAP, sums.ISC, sums.NetPending) < 0 {
		t.Fatalf("got %+v", d)
	}
	same(t, "payable", sums.Payable, sums.Value()+sums.Taxes()+sums.ServiceCharge+sums.Rounding)
	d.Number = 1
	return roundTrip(t, d)
}

func TestSpoiltSalesAreRefusedOrSound(t *testing.T) {
	r, sound := rand.New(rand.NewPCG(1, 2)), 0
	for seed := range 60 {
		cart := receipttest.Carts().Example(seed)
		cart.Lines, cart.Installments = cart.Lines[:min(3, len(cart.Lines))], nil
		for range 60 {
			setting := receipttest.Setting()
			d := computeSpoilt(t, r, cart, setting)
			if d == nil {
				continue
			}
			sound++
			setting.Original = receipttest.Accepted(d)
			same(t, "the whole credit", issued(t, receipttest.WholeCredit(d), setting.Original).Totals.Payable, d.Totals.Payable)
			for _, sale := range receipttest.Returns(d).Example(sound) {
				if note := computeSpoilt(t, r, sale, setting); note != nil {
					setting.Original.Dependents = append(setting.Original.Dependents, note)
				}
			}
		}
	}
	if sound < 300 {
		t.Errorf("only %d spoilt sales were sound, so little was tested", sound)
	}
}
