package decimal

import (
	"math"
	"math/big"
	"math/bits"
)

// Results stop at these sizes: past what SUNAT allows, and small enough that
// thousands of them add up without wrapping.
const (
	ceilingWhole = 10 * (maxWhole + 1)
	ceilingCents = 100 * ceilingWhole
)

// MulDiv returns d × by ÷ over. All other multiplying and dividing is made of it.
func (d Decimal) MulDiv(by, over Decimal) Decimal {
	if over.IsZero() {
		return Decimal{}
	}
	a, b, c := d.abs(), by.abs(), over.abs()
	result, ok := mulDivInWords(a, b, c)
	if !ok {
		result = mulDivBig(a, b, c)
	}
	if d.isNegative() != by.isNegative() != over.isNegative() {
		return result.negated()
	}
	return result
}

// mulDivInWords serves numbers below about 1.8 billion without allocating.
func mulDivInWords(a, b, c Decimal) (result Decimal, ok bool) {
	if max(a.whole, b.whole, c.whole) >= math.MaxUint64/unitsPerOne {
		return Decimal{}, false
	}
	high, low := bits.Mul64(a.units(), b.units())
	divisor := c.units()
	low, carry := bits.Add64(low, divisor/2, 0)
	if high+carry >= divisor {
		return Decimal{}, false
	}
	units, _ := bits.Div64(high+carry, low, divisor)
	return Decimal{int64(units / unitsPerOne), int64(units % unitsPerOne)}, true
}

func mulDivBig(a, b, c Decimal) Decimal {
	units, divisor := a.bigUnits(), c.bigUnits()
	units.Mul(units, b.bigUnits()).Add(units, new(big.Int).Rsh(divisor, 1)).Quo(units, divisor)
	whole, fraction := units.QuoRem(units, big.NewInt(unitsPerOne), new(big.Int))
	if !whole.IsInt64() || whole.Int64() >= ceilingWhole {
		return Int(ceilingWhole)
	}
	return Decimal{whole.Int64(), fraction.Int64()}
}

func (d Decimal) isNegative() bool { return d.whole|d.fraction < 0 }

func (d Decimal) abs() Decimal {
	if d.isNegative() {
		return d.negated()
	}
	return d
}

func (d Decimal) units() uint64 { return uint64(d.whole)*unitsPerOne + uint64(d.fraction) }

func (d Decimal) bigUnits() *big.Int {
	units := big.NewInt(d.whole)
	return units.Mul(units, big.NewInt(unitsPerOne)).Add(units, big.NewInt(d.fraction))
}

// asUnits puts an amount's cents in a Decimal's last places, so that MulDiv
// rounds at the cent. asCents takes them out again.
func (m Money) asUnits() Decimal { return Decimal{int64(m) / unitsPerOne, int64(m) % unitsPerOne} }

func (d Decimal) asCents() Money {
	if d.abs().whole >= ceilingCents/unitsPerOne {
		return Money(d.Sign()) * ceilingCents
	}
	return Money(d.whole*unitsPerOne + d.fraction)
}
