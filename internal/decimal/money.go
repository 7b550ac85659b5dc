package decimal

import "strconv"

// Money is an amount in cents.
type Money int64

// MaxMoney is the largest amount that fits SUNAT's 12 whole digits.
const MaxMoney Money = 999_999_999_999_99

// Fits reports whether the amount has at most SUNAT's 12 whole digits.
func (m Money) Fits() bool { return -MaxMoney <= m && m <= MaxMoney }

func (m Money) Decimal() Decimal { return Decimal{int64(m / 100), int64(m%100) * unitsPerCent} }

// MulDiv returns m × by ÷ over.
func (m Money) MulDiv(by, over Decimal) Money { return m.asUnits().MulDiv(by, over).asCents() }

// Times returns m × factor: an amount at an exchange rate.
func (m Money) Times(factor Decimal) Money { return m.MulDiv(factor, Int(1)) }

// Percent returns that percentage of the amount.
func (m Money) Percent(percent Decimal) Money { return m.MulDiv(percent, Int(100)) }

// Share returns m × part ÷ whole.
func (m Money) Share(part, whole Money) Money { return m.MulDiv(part.asUnits(), whole.asUnits()) }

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
	text, _ := m.AppendText(make([]byte, 0, 24))
	return string(text)
}

// UnmarshalText reads an amount, rounding half up to cents.
func (m *Money) UnmarshalText(text []byte) error {
	var d Decimal
	if err := d.UnmarshalText(text); err != nil {
		return err
	}
	if !d.Money().Fits() {
		return errTooLarge
	}
	*m = d.Money()
	return nil
}
