package receipt

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// spot is an object in a request. It builds a JSON pointer only when there is a problem.
type spot struct {
	problems *fault.Problems
	path     string
	// position counts from 1 in the array at path, and is 0 outside one.
	position int
}

func (s spot) item(list string, index int) spot { return spot{s.problems, list, index + 1} }

func (s spot) object(path string) spot { return spot{problems: s.problems, path: path} }

// refuse records a problem at a field, which starts with a slash or is empty for the object itself.
func (s spot) refuse(field string, code fault.ProblemCode, format string, args ...any) {
	pointer := s.path
	if s.position > 0 {
		pointer += "/" + strconv.Itoa(s.position-1)
	}
	s.problems.Add(pointer+field, code, format, args...)
}

// forbid refuses a field that is present.
func (s spot) forbid(field string, present bool, detail string) {
	if present {
		s.refuse(field, fault.NotAllowed, "%s", detail)
	}
}

// textRule is the length that a text may have, and the code with which SUNAT objects to another.
type textRule struct {
	noun        string
	least, most int
	sunat       string
}

func (s spot) requiredText(field, text string, rule textRule) {
	if text == "" {
		s.refuse(field, fault.Required, "Give %s, in %d to %d characters%s.", rule.noun, rule.least, rule.most, citing(rule.sunat))
		return
	}
	s.optionalText(field, text, rule)
}

func (s spot) optionalText(field, text string, rule textRule) {
	if text == "" || len(text) <= rule.most && len(text) >= rule.least*utf8.UTFMax {
		return
	}
	length := utf8.RuneCountInString(text)
	switch {
	case length < rule.least || length > rule.most:
		s.refuse(field, fault.OutOfRange, "Write %s in %d to %d characters, not %d%s.",
			rule.noun, rule.least, rule.most, length, citing(rule.sunat))
	case rule.sunat != "" && len(text) > rule.most && len(utf16.Encode([]rune(text))) > rule.most:
		// SUNAT measures text in Java, which counts UTF-16 units.
		s.refuse(field, fault.OutOfRange, "Write %s in at most %d characters, counting an emoji as two%s.", rule.noun, rule.most, citing(rule.sunat))
	}
}

// positive refuses a number that is absent, zero or negative.
func (s spot) positive(field string, number *decimal.Decimal, noun, sunat string) bool {
	switch {
	case number == nil:
		s.refuse(field, fault.Required, "Give %s%s.", noun, citing(sunat))
	case number.Sign() <= 0:
		s.refuse(field, fault.OutOfRange, "Make %s more than zero%s.", noun, citing(sunat))
	default:
		return true
	}
	return false
}

// percentage refuses a rate that is not positive, passes its ceiling, or is finer than SUNAT's format.
func (s spot) percentage(field string, percent *decimal.Decimal, most int64, sunat string) {
	if s.positive(field, percent, "the percentage", sunat) && (percent.Cmp(decimal.Int(most)) > 0 || percent.Round(ratePlaces) != *percent) {
		s.refuse(field, fault.OutOfRange, "Give a percentage of at most %d with at most 5 decimals: 12 means 12%%%s.", most, citing(sunat))
	}
}

// adjustment checks a discount or a charge. Zero is fine: tills send it for none.
func (s spot) adjustment(field string, a *Adjustment) {
	switch {
	case a == nil:
	case a.Amount == nil && a.Percent == nil:
		s.refuse(field, fault.Required, "Give amount or percent.")
	case a.Amount != nil && a.Percent != nil:
		s.refuse(field, fault.Invalid, "Give amount or percent, not both.")
	case a.Amount != nil && *a.Amount < 0:
		s.refuse(field+"/amount", fault.OutOfRange, "Write the amount without a minus sign.")
	case a.Percent != nil && (a.Percent.Sign() < 0 || a.Percent.Cmp(hundred) > 0):
		s.refuse(field+"/percent", fault.OutOfRange, "Give a percentage from 0 to 100: 10 means 10%%.")
	}
}

// number checks the correlative of another document.
func (s spot) number(number int64, sunat string) {
	if number < 1 || number > MaxNumber {
		s.refuse("/number", requiredOr(number == 0, fault.OutOfRange), "Give the document's number, from 1 to %d%s.", MaxNumber, citing(sunat))
	}
}

func requiredOr(absent bool, otherwise fault.ProblemCode) fault.ProblemCode {
	if absent {
		return fault.Required
	}
	return otherwise
}

func citing(sunat string) string {
	if sunat == "" {
		return ""
	}
	return " (SUNAT " + sunat + ")"
}

func hasDigits(text string, count int) bool { return len(text) == count && allDigits(text) }

// isSeries reports whether a series is one of the letters followed by three letters or digits.
func isSeries(series, letters string) bool {
	return len(series) == 4 && strings.Contains(letters, series[:1]) &&
		strings.Trim(series, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// seriesLetters returns the letters with which the type's series may start.
func (t Type) seriesLetters() string {
	switch t {
	case Factura:
		return "F"
	case Boleta:
		return "B"
	default:
		return "FB"
	}
}

func (s spot) documentType(t Type) {
	if t.Code() == "" {
		s.refuse("/type", requiredOr(t == "", fault.Invalid), "Give factura, boleta, credit_note or debit_note.")
	}
}
