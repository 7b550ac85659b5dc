package input

import (
	"bytes"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

// FuzzSale holds the decoder against the library's own verdict on syntax, and
// sends whatever it reads on through the arithmetic.
func FuzzSale(f *testing.F) {
	f.Add([]byte(`{"type":"boleta","lines":[{"description":"a","quantity":1e0,"unit_price":"1,5","discount":{"percent":[]}},5],"x":{"y":null}}`))
	f.Add([]byte(`{"type":"credit_note","reference":{"type":"factura","series":"F001","number":1.0},"reason_code":"07","lines":[{"line":"x"}]}`))
	for seed := range 20 {
		if cart := receipttest.Carts().Example(seed); len(cart.Lines) < 6 {
			text, _ := json.Marshal(cart)
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		body, err := Decode[receipt.Sale](raw)
		if hasMark := len(raw) > 0 && raw[0] >= 0xef; !hasMark && bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) <= maxDepth {
			if valid := jsontext.Value(raw).IsValid(); valid != (err == nil) {
				t.Fatalf("the library says valid is %t, and we say %v", valid, err)
			}
		}
		if err != nil {
			if !fault.Is(err, fault.JSONInvalid) {
				t.Fatal(err)
			}
			return
		}
		if len(body.Unread) == 0 {
			written, _ := json.Marshal(body.Value)
			again, err := Decode[receipt.Sale](written)
			if rewritten, _ := json.Marshal(again.Value); err != nil || !bytes.Equal(rewritten, written) {
				t.Fatalf("%s reads back as %s, %v", written, rewritten, err)
			}
		}
		_, err = receipt.Compute(&body.Value, receipttest.Setting())
		if err = body.Unread.Join(err); fault.Is(err, fault.Internal) {
			t.Fatal(err)
		}
	})
}

var plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)

// FuzzDecimal holds each number against exact fractions.
func FuzzDecimal(f *testing.F) {
	for _, seed := range []string{"0", "-1.5", ".5", "1,50", "1e-11", "0.00000000005", "999999999999.99999999995", "12345678901234e-2", "0e999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		raw, err := json.Marshal(map[string]string{"price": text})
		if text = strings.TrimSpace(text); err != nil || len(text) > 100 {
			return
		}
		body, err := Decode[order](raw)
		if err != nil {
			t.Fatal(err)
		}
		if !plainNumber.MatchString(text) {
			if len(body.Unread) == 0 && !strings.ContainsAny(text, "eE") { // an exponent may have leading zeros
				t.Fatalf("%q was read as %s", text, body.Value.Price)
			}
			return
		}
		exact, _ := new(big.Rat).SetString(text)
		want := exact.FloatString(10) // which rounds halves away from zero
		if tooLarge := strings.Index(strings.TrimPrefix(want, "-"), ".") > 12; tooLarge != (len(body.Unread) > 0) {
			t.Fatalf("%q gave %v", text, body.Unread)
		} else if got := body.Value.Price.Fixed(10); !tooLarge && got != want && want != "-0.0000000000" {
			t.Fatalf("%q was read as %s and not %s", text, got, want)
		}
	})
}
