package decimal

import (
	"bytes"
	"errors"
	"strconv"
)

var (
	errComma    = errors.New(`a comma is ambiguous: use a point for decimals and no thousands separator, as in "1250.50"`)
	errSpelling = errors.New(`write a plain number, as in "1250.50"`)
	errTooLarge = errors.New("a number has at most 12 whole digits")
)

// Parse reads a number as JSON or a person writes it, rounding half up to
// Places. It refuses more than 12 whole digits.
func Parse(text string) (d Decimal, err error) {
	err = d.UnmarshalText([]byte(text))
	return d, err
}

// Must is Parse for constants.
func Must(text string) Decimal {
	d, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return d
}

// UnmarshalText is Parse. It leaves d alone on an error.
func (d *Decimal) UnmarshalText(text []byte) error {
	negative, rest := cutSign(text)
	whole, rest := cutDigits(rest)
	var fraction []byte
	if len(rest) > 0 && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	exponent, ok := parseExponent(rest)
	if !ok || len(whole)+len(fraction) == 0 {
		if bytes.IndexByte(text, ',') >= 0 {
			return errComma
		}
		return errSpelling
	}
	value := fromDigits(whole, fraction, len(whole)+exponent)
	if !value.Fits() {
		return errTooLarge
	}
	if negative {
		value = value.negated()
	}
	*d = value
	return nil
}

func cutSign(text []byte) (negative bool, rest []byte) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func cutDigits(text []byte) (digits, rest []byte) {
	end := 0
	for end < len(text) && '0' <= text[end] && text[end] <= '9' {
		end++
	}
	return text[:end], text[end:]
}

// parseExponent reads nothing at all, or an exponent that a float can have.
func parseExponent(text []byte) (exponent int, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	exponent, err := strconv.Atoi(string(text[1:]))
	return exponent, (text[0] == 'e' || text[0] == 'E') && err == nil && -999 <= exponent && exponent <= 999
}

// fromDigits reads the digits of both slices as one run, with the decimal point
// after the given count of them.
func fromDigits(first, second []byte, point int) (d Decimal) {
	digit := func(at int) int64 {
		switch {
		case at < 0 || at >= len(first)+len(second):
			return 0
		case at < len(first):
			return int64(first[at] - '0')
		}
		return int64(second[at-len(first)] - '0')
	}
	for at := 0; at < point && d.Fits(); at++ {
		d.whole = d.whole*10 + digit(at)
	}
	for at := point; at < point+Places; at++ {
		d.fraction = d.fraction*10 + digit(at)
	}
	if digit(point+Places) >= 5 {
		return d.Add(Decimal{fraction: 1})
	}
	return d
}

// AppendFixed writes the number with at least the given decimals, and more only if it has them.
func (d Decimal) AppendFixed(text []byte, places int) []byte {
	if d.isNegative() {
		text, d = append(text, '-'), d.negated()
	}
	text = strconv.AppendInt(text, d.whole, 10)
	if d.fraction == 0 && places == 0 {
		return text
	}
	// A leading 1 keeps the fraction's zeros, then gives way to the point.
	point := len(text)
	text = strconv.AppendInt(text, unitsPerOne+d.fraction, 10)
	text[point] = '.'
	for len(text) > point+1+places && text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}

// Fixed is AppendFixed as a string: Fixed(2) prints a unit price.
func (d Decimal) Fixed(places int) string { return string(d.AppendFixed(make([]byte, 0, 32), places)) }

func (d Decimal) String() string                         { return d.Fixed(0) }
func (d Decimal) AppendText(text []byte) ([]byte, error) { return d.AppendFixed(text, 0), nil }
func (d Decimal) MarshalText() ([]byte, error)           { return d.AppendText(nil) }
