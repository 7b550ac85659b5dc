package decimal

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	oracle "github.com/shopspring/decimal"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-0.0": "0", "+7": "7", "007.50": "7.5", ".5": "0.5", "5.": "5", "-12.034": "-12.034",
		"1e3": "1000", "1.5E-3": "0.0015", "12e+2": "1200", "5e-324": "0", "0e999": "0",
		"8.474576271186441": "8.4745762712", "0.00000000005": "0.0000000001", "0.99999999995": "1", "-0.99999999995": "-1",
		"999999999999.9999999999": "999999999999.9999999999", strings.Repeat("0", 100) + "1": "1",
	} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
	for want, texts := range map[error][]string{
		errComma:    {"1,50", "1,250.50"},
		errSpelling: {"", "-", ".", "e5", "1e", "1e9999", "1 000", "1.2.3", "S/ 5", "NaN", "0x10", "1_000", "--1", "１"},
		errTooLarge: {"1000000000000", "-1e12", "1e999", "999999999999.99999999995", strings.Repeat("9", 5000)},
	} {
		for _, text := range texts {
			if _, err := Parse(text); err != want {
				t.Errorf("Parse(%.20q) gave %v, want %v", text, err, want)
			}
		}
	}
}

func TestJSONTakesNumbersAndStrings(t *testing.T) {
	var got struct {
		A, B    Decimal
		C, D, E Money
	}
	if err := json.Unmarshal([]byte(`{"A": 123456789012.0123456789, "B": "2.5", "C": 1.005, "D": "-0.04", "E": null}`), &got); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(got)
	if want := `{"A":"123456789012.0123456789","B":"2.5","C":"1.01","D":"-0.04","E":"0.00"}`; err != nil || string(text) != want {
		t.Errorf("got %s, %v; want %s", text, err, want)
	}
	for _, bad := range []string{`{"A": true}`, `{"A": [1]}`, `{"C": "1,50"}`, `{"C": 999999999999.995}`} {
		if json.Unmarshal([]byte(bad), &got) == nil {
			t.Errorf("%s was taken", bad)
		}
	}
}

func TestFixed(t *testing.T) {
	for text, want := range map[string]string{"0": "0.00", "18": "18.00", "-0.5": "-0.50", "2.347": "2.347", "100.0000000001": "100.0000000001"} {
		if got := Must(text).Fixed(2); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

// edges lie on both sides of a half, of a carry and of what 64 bits hold.
var edges = strings.Fields(`0.0000000001 0.0049999999 0.005 0.0000049999 0.000005 0.5 0.9999999999 1 3 100 42949.67296
	1844674406.9999999999 1844674407 1844674407.3709551615 1844674407.3709551616 922337203.6854775808 999999999999.9949999999`)

// random draws a number of any size and sign, in both forms.
func random(r *rand.Rand) (Decimal, oracle.Decimal) {
	digits := func(most int) (text string) {
		for range r.IntN(most + 1) {
			text += string("00123455678999"[r.IntN(14)])
		}
		return text
	}
	text := []string{"0", "-0"}[r.IntN(2)] + digits(12) + "." + digits(Places)
	if r.IntN(3) == 0 {
		text = []string{"", "-"}[r.IntN(2)] + edges[r.IntN(len(edges))]
	}
	return Must(text), oracle.RequireFromString(strings.TrimSuffix(text, "."))
}

func TestArithmeticAgreesWithAnotherLibrary(t *testing.T) {
	r, limit := rand.New(rand.NewPCG(1, 2)), oracle.New(1, 12)
	for range 20_000 {
		a, x := random(r)
		b, y := random(r)
		c, z := random(r)
		agree := func(name string, got Decimal, want oracle.Decimal) {
			if fits := want.Abs().LessThan(limit); got.Fits() != fits || fits && got != Must(want.String()) {
				t.Fatalf("%s of %s, %s, %s is %s, want %s", name, a, b, c, got, want)
			}
		}
		agree("Add", a.Add(b), x.Add(y))
		agree("Sub", a.Sub(b), x.Sub(y))
		agree("Mul", a.Mul(b), x.Mul(y).Round(Places))
		agree("Times", a.Times(b).Decimal(), x.Mul(y).Round(2))
		agree("Round", a.Round(5), x.Round(5))
		agree("Cmp", Int(int64(a.Cmp(b))), oracle.NewFromInt(int64(x.Cmp(y))))
		agree("Percent", a.Money().Percent(b).Decimal(), x.Round(2).Mul(y).Shift(-2).Round(2))
		if !c.Money().Decimal().IsZero() {
			agree("MulDiv", a.MulDiv(b, c), x.Mul(y).DivRound(z, Places))
			agree("Share", a.Money().Share(b.Money(), c.Money()).Decimal(), x.Round(2).Mul(y.Round(2)).DivRound(z.Round(2), 2))
		}
	}
}

func TestDividingByZeroGivesZero(t *testing.T) {
	if !Int(1).Div(Decimal{}).IsZero() || Money(5).Share(1, 0) != 0 {
		t.Error("got a quotient")
	}
}

func TestOrdinaryNumbersDoNotAllocate(t *testing.T) {
	text, buffer := []byte("1250.505"), make([]byte, 0, 32)
	allocations := testing.AllocsPerRun(10, func() {
		var d Decimal
		if err := d.UnmarshalText(text); err != nil {
			t.Fatal(err)
		}
		buffer = d.Times(d).Percent(Int(18)).Decimal().Div(d).AppendFixed(buffer[:0], 2)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
