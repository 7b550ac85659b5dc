package web

import (
	"crypto/rand"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// form is what a person typed. A field is named by the JSON pointer of its value
// in the service's request, so the service's problems find their fields.
type form struct {
	values url.Values
	// sent is the form as it arrived, to tell a repeat from another operation.
	sent []byte
	// unread are the values that could not be read, and complaints says why in Spanish.
	unread     fault.Problems
	complaints map[string]string
	// aliases lead from a pointer to a field of another name.
	aliases map[string]string

	Refusal refusal
}

func newForm(values url.Values) *form {
	return &form{values: values, sent: []byte(values.Encode()), complaints: map[string]string{}, aliases: map[string]string{}}
}

// bodyOf pairs a request with the form's unread values, which keep the service from acting on it.
func bodyOf[T any](f *form, value T) input.Body[T] {
	return input.Body[T]{Value: value, Unread: f.unread}
}

// Key returns the form's Idempotency-Key, which it keeps while it is corrected.
func (f *form) Key() string {
	if f.values.Get(keyField) == "" {
		f.values.Set(keyField, rand.Text())
	}
	return f.values.Get(keyField)
}

func (f *form) text(field string) string { return strings.TrimSpace(f.values.Get(field)) }

func (f *form) checked(field string) bool { return f.text(field) != "" }

func (f *form) cannotRead(field string, why spanish.Complaint) {
	f.complaints[field] = string(why)
	f.unread.Add(field, fault.Invalid, "This value cannot be read.")
}

// FirstUnread says what is wrong with the first value that could not be read, if any.
func (f *form) FirstUnread() string {
	if len(f.unread) == 0 {
		return ""
	}
	return f.complaints[f.unread[0].Pointer]
}

// parsed returns nil for a field that is empty or cannot be read.
func parsed[T any](f *form, field string, parse func(string) (T, spanish.Complaint)) *T {
	if f.text(field) == "" {
		return nil
	}
	value, why := parse(f.text(field))
	if why != "" {
		f.cannotRead(field, why)
		return nil
	}
	return &value
}

func orZero[T any](value *T) (result T) {
	if value != nil {
		result = *value
	}
	return result
}

func (f *form) number(field string) *decimal.Decimal { return parsed(f, field, spanish.ParseNumber) }

func (f *form) percent(field string) *decimal.Decimal {
	return parsed(f, field, func(text string) (decimal.Decimal, spanish.Complaint) {
		return spanish.ParseNumber(strings.TrimSuffix(text, "%"))
	})
}

func (f *form) price(field, currency string) *decimal.Decimal {
	return parsed(f, field, func(text string) (decimal.Decimal, spanish.Complaint) { return spanish.ParsePrice(text, currency) })
}

func (f *form) amount(field, currency string) *decimal.Money {
	return parsed(f, field, func(text string) (decimal.Money, spanish.Complaint) { return spanish.ParseAmount(text, currency) })
}

// adjustment reads 10% as a percentage, and 10 as an amount.
func (f *form) adjustment(field, currency string) *receipt.Adjustment {
	var adjustment receipt.Adjustment
	if strings.HasSuffix(f.text(field), "%") {
		adjustment.Percent = f.percent(field)
	} else {
		adjustment.Amount = f.amount(field, currency)
	}
	if adjustment == (receipt.Adjustment{}) {
		return nil
	}
	return &adjustment
}

func (f *form) integer(field string) *int64 {
	return parsed(f, field, func(text string) (int64, spanish.Complaint) {
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return 0, "Escribe solo dígitos, sin puntos ni comas."
		}
		return number, ""
	})
}

func (f *form) date(field string) receipt.Date { return orZero(parsed(f, field, spanish.ParseDate)) }

// Touched reports whether any of the fields holds a value or a complaint, so that what folds them away opens.
func (f *form) Touched(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		return f.text(field) != "" || f.complaints[field] != "" || f.text(addField) == field
	})
}

// fill sets fields from name, value pairs.
func (f *form) fill(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		f.values.Set(pair[0], pair[1])
	}
}
