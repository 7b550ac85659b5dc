package receipt

import (
	"testing"

	"github.com/unavez/unavez/internal/decimal"
)

func TestSpell(t *testing.T) {
	for n, want := range map[int64]string{
		0: "CERO", 1: "UNO", 16: "DIECISÉIS", 21: "VEINTIUNO", 30: "TREINTA", 99: "NOVENTA Y NUEVE",
		100: "CIEN", 101: "CIENTO UNO", 555: "QUINIENTOS CINCUENTA Y CINCO", 1000: "MIL", 1001: "MIL UNO",
		21_000: "VEINTIÚN MIL", 31_100: "TREINTA Y UN MIL CIEN", 100_000: "CIEN MIL", 101_000: "CIENTO UN MIL",
		1_000_000: "UN MILLÓN", 1_001_000: "UN MILLÓN MIL", 21_000_001: "VEINTIÚN MILLONES UNO",
		1_000_000_000: "MIL MILLONES", 1_001_000_000: "MIL UN MILLONES",
	} {
		if got := spell(n); got != want {
			t.Errorf("%d is %q, want %q", n, got, want)
		}
	}
}

func TestAmountInWords(t *testing.T) {
	for want, got := range map[string]string{
		"CIENTO DIECIOCHO CON 00/100 SOLES":  amountInWords(118_00, "PEN"),
		"CERO CON 05/100 DÓLARES AMERICANOS": amountInWords(5, "USD"),
		"DOS CON 50/100 NOK":                 amountInWords(2_50, "NOK"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	const longest decimal.Money = 454_454_454_454_00
	for _, currency := range Currencies {
		if words := amountInWords(longest, currency.Code); len(words) > 200 {
			t.Errorf("%q is too long for a legend", words)
		}
	}
}
