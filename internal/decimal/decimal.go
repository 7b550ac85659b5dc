// Package decimal holds the exact numbers: Money in cents, and Decimal for
// quantities, unit prices and rates.
//
// Every operation rounds once, half away from zero. None panics or wraps: a
// result too large for SUNAT stays too large, which Fits reports, and dividing
// by zero gives zero.
package decimal

import "cmp"

// Places is how many decimals SUNAT allows in a quantity or a unit price.
const Places = 10

const (
	unitsPerOne  = 10_000_000_000
	unitsPerCent = unitsPerOne / 100
	// maxWhole is the largest whole part that SUNAT allows.
	maxWhole = 999_999_999_999
)

// Decimal is an exact number of at most Places decimals. The zero value is 0,
// and == compares values.
type Decimal struct {
	// fraction counts units of 10^-Places. The two never differ in sign.
	whole, fraction int64
}

// Int returns a whole number as a Decimal.
func Int(n int64) Decimal { return Decimal{whole: n} }

func (d Decimal) IsZero() bool    { return d == Decimal{} }
func (d Decimal) IsInteger() bool { return d.fraction == 0 }

// Fits reports whether the number has at most SUNAT's 12 whole digits.
func (d Decimal) Fits() bool { return -maxWhole <= d.whole && d.whole <= maxWhole }

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int { return d.Cmp(Decimal{}) }

// Cmp returns -1, 0 or 1 as d is less than, equal to or greater than e.
func (d Decimal) Cmp(e Decimal) int {
	if d.whole != e.whole {
		return cmp.Compare(d.whole, e.whole)
	}
	return cmp.Compare(d.fraction, e.fraction)
}

func (d Decimal) Add(e Decimal) Decimal {
	fraction := d.fraction + e.fraction
	sum := Decimal{d.whole + e.whole + fraction/unitsPerOne, fraction % unitsPerOne}
	switch {
	case sum.whole > 0 && sum.fraction < 0:
		return Decimal{sum.whole - 1, sum.fraction + unitsPerOne}
	case sum.whole < 0 && sum.fraction > 0:
		return Decimal{sum.whole + 1, sum.fraction - unitsPerOne}
	}
	return sum
}

func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.negated()) }
func (d Decimal) Mul(e Decimal) Decimal { return d.MulDiv(e, Int(1)) }
func (d Decimal) Div(e Decimal) Decimal { return d.MulDiv(Int(1), e) }

// Times returns d × e in cents: a quantity times a price.
func (d Decimal) Times(e Decimal) Money { return d.MulDiv(e, Int(unitsPerCent)).asCents() }

// Money rounds to cents.
func (d Decimal) Money() Money { return d.Times(Int(1)) }

// Round keeps the given number of decimals, from 0 to Places.
func (d Decimal) Round(places int) Decimal {
	step := int64(1)
	for range Places - places {
		step *= 10
	}
	return d.Div(Int(step)).Mul(Int(step))
}

func (d Decimal) negated() Decimal { return Decimal{-d.whole, -d.fraction} }
