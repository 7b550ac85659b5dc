// Package input reads a request's JSON into a struct. Unlike an ordinary
// decoder it goes on after a wrong value, so that one answer can list them all.
package input

import (
	"bytes"
	"encoding"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unavez/unavez/internal/fault"
)

const (
	maxDepth = 32
	// maxItems is just past the 999 lines of a document, so that their own check names that limit.
	maxItems = 1000
	// maxPointer keeps an answer from repeating a huge unknown name.
	maxPointer = 200
)

// Body is a decoded request.
type Body[T any] struct {
	Value T
	// Unread are the values that could not be read. Each is left zero, but a pointer
	// to one is set, so that no check takes it for absent and blames another field.
	Unread fault.Problems
}

// Err returns the unread values and the problems that checking found as one error, or nil.
func (b Body[T]) Err(checked fault.Problems) error { return b.Unread.Join(checked.Err()) }

// Decode reads one JSON object, in which null means absent. Text is trimmed,
// unless its field has the tag input:"verbatim"; with input:"filled" it cannot
// be blank. The error is JSONInvalid.
func Decode[T any](raw []byte) (Body[T], error) {
	var body Body[T]
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return body, syntaxError(raw, err)
	}
	d := &decoder{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text))}
	if err := d.value(reflect.ValueOf(&body.Value).Elem(), trimmed); err != nil {
		return body, syntaxError(text, err)
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return body, syntaxError(text, errTrailing)
	}
	body.Unread = d.problems
	return body, nil
}

type decoder struct {
	*jsontext.Decoder
	problems fault.Problems
	// explained are the shapes whose properties a problem has already listed.
	explained []*shape
}

// token reads a token that may open an object or an array.
func (d *decoder) token() (jsontext.Token, error) {
	token, err := d.ReadToken()
	if err == nil && d.StackDepth() > maxDepth {
		err = errTooDeep
	}
	return token, err
}

// value reads the next JSON value into target. Only broken syntax is an error.
func (d *decoder) value(target reflect.Value, rule textRule) error {
	token, err := d.token()
	if err != nil {
		return err
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	kind := token.Kind()
	scalar := kind == '"' || kind == '0'
	parser, parses := target.Addr().Interface().(encoding.TextUnmarshaler)
	switch {
	case parses && scalar:
		if err := parser.UnmarshalText([]byte(strings.TrimSpace(token.String()))); err != nil {
			d.refuse(fault.Invalid, "This value cannot be read: %v.", err)
		}
	case parses:
		return d.mismatch(kind, "a string or a number")
	case target.Kind() == reflect.Struct && kind == '{':
		return d.object(target)
	case target.Kind() == reflect.Slice && kind == '[':
		return d.array(target)
	case target.Kind() == reflect.String && kind == '"':
		d.text(target, token.String(), rule)
	case target.Kind() == reflect.Bool && (kind == 't' || kind == 'f'):
		target.SetBool(token.Bool())
	case target.CanInt() && scalar:
		d.integer(target, strings.TrimSpace(token.String()))
	default:
		return d.mismatch(kind, expected(target.Kind()))
	}
	return nil
}

func (d *decoder) object(target reflect.Value) error {
	shape := shapeOf(target.Type())
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		field, known := shape.fields[name.String()]
		switch {
		case !known:
			d.unknown(shape)
			err = d.skip(d.StackDepth(), true)
		case d.PeekKind() == 'n':
			_, err = d.ReadToken()
		default:
			err = d.value(target.FieldByIndex(field.index), field.rule)
		}
		if err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (d *decoder) array(target reflect.Value) error {
	target.Set(reflect.MakeSlice(target.Type(), 0, 0))
	for n := 0; d.PeekKind() != ']'; n++ {
		if n == maxItems {
			err := d.skip(d.StackDepth()-1, false)
			d.refuse(fault.OutOfRange, "Send fewer than %d items.", maxItems)
			return err
		}
		target.Grow(1)
		target.SetLen(n + 1)
		if err := d.value(target.Index(n), trimmed); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (d *decoder) text(target reflect.Value, text string, rule textRule) {
	switch {
	case strings.Contains(text, "\x00"):
		d.refuse(fault.Invalid, "Remove the NUL character (\\u0000) from this text.")
	case rule == filled && strings.TrimSpace(text) == "":
		d.refuse(fault.Invalid, "Give a value here, or leave the property out.")
	case rule == verbatim:
		target.SetString(text)
	default:
		target.SetString(strings.TrimSpace(text))
	}
}

// integer takes 7.0 for 7, which is how some languages write every number.
func (d *decoder) integer(target reflect.Value, text string) {
	whole, fraction, _ := strings.Cut(text, ".")
	value, err := strconv.ParseInt(whole, 10, target.Type().Bits())
	// In "1.000" the point may part thousands.
	if err != nil || fraction != "" && fraction != "0" && fraction != "00" {
		d.refuse(fault.Invalid, "Send a whole number in digits alone, such as 42.")
		return
	}
	target.SetInt(value)
}

// skip reads tokens until the nesting is back at depth, and at least one if asked.
func (d *decoder) skip(depth int, atLeastOne bool) error {
	for ; atLeastOne || d.StackDepth() > depth; atLeastOne = false {
		if _, err := d.token(); err != nil {
			return err
		}
	}
	return nil
}
