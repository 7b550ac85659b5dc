// Package decimal holds the exact numbers: Money in cents, and Decimal for
// quantities, unit prices and rates.
package decimal

import (
	"errors"
	"regexp"
	"strings"

	shopspring "github.com/shopspring/decimal"
)

// Places is how many decimals SUNAT allows in a quantity or a unit price.
const Places = 10

// Decimal is an exact number of at most Places decimals. The zero value is 0.
type Decimal struct{ value shopspring.Decimal }

// The bounds keep 1e999999 from ever becoming a big integer.
var spelling = regexp.MustCompile(`^[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,2})?$`)

// Parse reads a number as JSON or a person writes it, rounding half up to Places.
func Parse(text string) (Decimal, error) {
	if strings.Contains(text, ",") {
		return Decimal{}, errors.New(`a comma is ambiguous: use a point for decimals and no thousands separator, as in "1250.50"`)
	}
	if !spelling.MatchString(text) {
		return Decimal{}, errors.New(`write a plain number of at most 12 whole digits, as in "1250.50"`)
	}
	value, err := shopspring.NewFromString(text)
	if value.Exponent() < -Places {
		value = value.Round(Places)
	}
	return Decimal{value}, err
}

// Must is Parse for constants.
func Must(text string) Decimal {
	d, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return d
}

func (d Decimal) IsZero() bool   { return d.value.IsZero() }
func (d Decimal) String() string { return d.value.String() }

func (d Decimal) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d *Decimal) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}
