package decimal

import (
	"errors"
	"strconv"
)

// Money is an amount in cents.
type Money int64

// MaxMoney is the largest amount that fits SUNAT's 12 whole digits.
const MaxMoney Money = 999_999_999_999_99

// AppendText writes the amount with two decimals.
func (m Money) AppendText(text []byte) ([]byte, error) {
	if m < 0 {
		text, m = append(text, '-'), -m
	}
	text = strconv.AppendInt(text, int64(m/100), 10)
	return append(text, '.', byte('0'+m/10%10), byte('0'+m%10)), nil
}

func (m Money) MarshalText() ([]byte, error) { return m.AppendText(nil) }

func (m Money) String() string {
	text, _ := m.AppendText(nil)
	return string(text)
}

// UnmarshalText reads an amount, rounding half up to cents.
func (m *Money) UnmarshalText(text []byte) error {
	d, err := Parse(string(text))
	if err != nil {
		return err
	}
	cents := d.value.Shift(2).Round(0).BigInt()
	if !cents.IsInt64() || Money(cents.Int64()) > MaxMoney || Money(cents.Int64()) < -MaxMoney {
		return errors.New("an amount has at most 12 whole digits")
	}
	*m = Money(cents.Int64())
	return nil
}
