package receipttest

import (
	"pgregory.net/rapid"

	"github.com/unavez/unavez/internal/decimal"
)

// dice draws evenly. rapid's own ranges favour their ends, which would make
// rare features common and most amounts tiny.
type dice struct{ t *rapid.T }

var anyNumber = rapid.Uint64()

func (d dice) between(least, most int64) int64 {
	// Two draws, since rapid gives a few small numbers often; the multipliers scatter them.
	mixed := anyNumber.Draw(d.t, "")*0x9E3779B97F4A7C15 + anyNumber.Draw(d.t, "")*0xBF58476D1CE4E5B9
	return least + int64(mixed>>16)%max(1, most-least+1)
}

func (d dice) oneIn(n int64) bool { return d.between(1, n) == n }

func (d dice) money(least, most decimal.Money) decimal.Money {
	return decimal.Money(d.between(int64(least), int64(most)))
}

// number returns a whole number from least to most, divided by over.
func (d dice) number(least, most, over int64) *decimal.Decimal {
	return new(decimal.Int(d.between(least, most)).Div(decimal.Int(over)))
}

func pick[T any](d dice, choices ...T) T { return choices[d.between(0, int64(len(choices)-1))] }
