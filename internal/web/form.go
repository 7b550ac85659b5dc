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

// maxRows bounds each list in a form.
const maxRows = 200

func rowAt(list string, index int) string { return list + "/" + strconv.Itoa(index) }

// rows returns the pointers of a list's rows. It first drops those in which none of the
// telling fields is filled and closes the gaps, so that the form and the request count alike.
func (f *form) rows(list string, telling ...string) (kept []string) {
	moves := map[string]string{}
	for i := range maxRows {
		if row := rowAt(list, i); slices.ContainsFunc(telling, func(field string) bool { return f.text(row+field) != "" }) {
			moves[row] = rowAt(list, len(kept))
			kept = append(kept, moves[row])
		}
	}
	values := url.Values{}
	for name, value := range f.values {
		rest, listed := strings.CutPrefix(name, list+"/")
		index, field, _ := strings.Cut(rest, "/")
		if position, err := strconv.Atoi(index); !listed {
			values[name] = value
		} else if err != nil || position >= maxRows {
			f.cannotRead(list, "Aquí caben hasta "+spanish.Complaint(strconv.Itoa(maxRows))+" filas.")
		} else if row := moves[list+"/"+index]; row != "" {
			values[row+"/"+field] = value
		}
	}
	f.values = values
	return kept
}

// Rows returns the pointers of the rows to show: those that hold a field, and one more if
// there is none or the person asked for it.
func (f *form) Rows(list, field string) (shown []string) {
	for len(shown) < maxRows && f.values.Has(rowAt(list, len(shown))+field) {
		shown = append(shown, rowAt(list, len(shown)))
	}
	if len(shown) == 0 || len(shown) < maxRows && f.text(addField) == list {
		shown = append(shown, rowAt(list, len(shown)))
	}
	return shown
}

// addField is the name of the buttons that add a row to the list that is their value.
const addField = "add"

// Adding reports whether a row is the one just asked for.
func (f *form) Adding(row, field string) bool {
	return f.checked(addField) && strings.HasPrefix(row, f.text(addField)) && !f.values.Has(row+field)
}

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
