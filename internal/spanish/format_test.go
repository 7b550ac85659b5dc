package spanish

import (
	"testing"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

func TestFormats(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Amount(0), "0.00"},
		{Amount(999_99), "999.99"},
		{Amount(-100_00), "-100.00"},
		{Amount(-1000_00), "-1,000.00"},
		{Amount(decimal.MaxMoney), "999,999,999,999.99"},
		{Money("PEN", 1250_50), "S/ 1,250.50"},
		{Money("USD", -4), "-US$ 0.04"},
		{Money("CLP", 100), "CLP 1.00"},
		{Number(decimal.Must("1200")), "1,200"},
		{Number(decimal.Must("0.12500")), "0.125"},
		{Price(decimal.Must("5")), "5.00"},
		{Price(decimal.Must("1005.5")), "1,005.50"},
		{Price(decimal.Must("2.3475")), "2.3475"},
		{Percent(decimal.Must("10.50")), "10.5%"},
		{Date("2027-01-31"), "31/01/2027"},
		{Date(""), ""},
		{Instant(time.Date(2027, 2, 1, 3, 5, 9, 0, time.UTC)), "31/01/2027 22:05:09"},
		{Address(receipt.Address{Street: "Av. Arequipa 1", District: "Lince", Province: "Lima", Department: "LIMA"}), "Av. Arequipa 1, Lince, Lima"},
		{Title(receipt.DebitNote), "Nota de débito electrónica"},
		{Name(receipt.Name{Type: receipt.Boleta, Series: "B001", Number: 7}), "Boleta de venta B001-7"},
		{Buyer(&receipt.Document{}), "Clientes varios"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestEveryStatusHasAName(t *testing.T) {
	for _, status := range receipt.Statuses {
		if Status(status) == "" {
			t.Errorf("%s has no name", status)
		}
	}
}
