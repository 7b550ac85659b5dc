package spanish

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// Date writes a day as 31/01/2027, and no day as "".
func Date(d receipt.Date) string {
	if d == "" {
		return ""
	}
	return d.Start().Format("02/01/2006")
}

// Instant writes a moment in Lima as 31/01/2027 18:05:09.
func Instant(at time.Time) string { return at.In(receipt.Lima).Format("02/01/2006 15:04:05") }

// Amount writes 1,250.50: Peru's shops and SUNAT group with commas.
func Amount(m decimal.Money) string { return grouped(m.String()) }

// Money writes an amount after its currency's symbol: S/ 1,250.50, or -S/ 0.04.
func Money(currency string, m decimal.Money) string {
	if m < 0 {
		return "-" + Money(currency, -m)
	}
	return symbol(currency) + " " + Amount(m)
}

// symbol is a currency's sign, or its ISO code where no sign is well known in Peru.
func symbol(currency string) string {
	switch currency {
	case receipt.Soles:
		return "S/"
	case "USD":
		return "US$"
	case "EUR":
		return "€"
	default:
		return currency
	}
}

// Number writes a quantity or a rate with the decimals that it has: 1,200 or 0.125.
func Number(d decimal.Decimal) string { return grouped(d.String()) }

// Price writes a unit price with at least two decimals: 5.00 or 2.347.
func Price(d decimal.Decimal) string { return grouped(d.Fixed(2)) }

// Percent writes 10.5%.
func Percent(d decimal.Decimal) string { return d.String() + "%" }

// Address writes a street and its district, province and department, naming a repeated place once.
func Address(a receipt.Address) string {
	parts := slices.DeleteFunc([]string{a.Street, a.District, a.Province, a.Department}, func(part string) bool { return part == "" })
	return strings.Join(slices.CompactFunc(parts, strings.EqualFold), ", ")
}

// grouped puts a comma between the thousands of a plain number.
func grouped(number string) string {
	end := strings.IndexByte(number, '.')
	if end < 0 {
		end = len(number)
	}
	for end -= 3; end > 0 && number[end-1] != '-'; end -= 3 {
		number = number[:end] + "," + number[end:]
	}
	return number
}

// Count writes a whole number as 12,500.
func Count(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

// Brief writes a round amount in few letters: 500, 20 mil, 1.5 M.
func Brief(m decimal.Money) string {
	switch size := max(m, -m); {
	case size >= 1_000_000_00:
		return Number((m / 1_000_000).Decimal()) + " M"
	case size >= 1_000_00:
		return Number((m / 1_000).Decimal()) + " mil"
	default:
		return Number(m.Decimal())
	}
}

// Weekday writes a day's short name: lun.
func Weekday(d receipt.Date) string {
	return [...]string{"dom", "lun", "mar", "mié", "jue", "vie", "sáb"}[d.Start().Weekday()]
}

// Month writes a month's name as Peru does: setiembre.
func Month(m time.Month) string {
	return [...]string{"enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "setiembre", "octubre", "noviembre", "diciembre"}[m-1]
}
