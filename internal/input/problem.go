package input

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
)

// mismatch reports a value of the wrong kind, whose first token has been read, and skips the rest.
func (d *decoder) mismatch(kind jsontext.Kind, want string) error {
	d.refuse(fault.WrongType, "Send %s here.", want)
	if kind == '{' || kind == '[' {
		return d.skip(d.StackDepth()-1, false)
	}
	return nil
}

func (d *decoder) unknown(within *shape) {
	if slices.Contains(d.explained, within) {
		d.refuse(fault.Unknown, "Remove this property or correct its name.")
		return
	}
	d.explained = append(d.explained, within)
	d.refuse(fault.Unknown, "Remove this property or correct its name. The properties here are %s.", within.names)
}

// refuse records a problem with the value just read.
func (d *decoder) refuse(code fault.ProblemCode, format string, args ...any) {
	if !d.problems.Full() {
		d.problems.Add(fmt.Sprintf("%.*s", maxPointer, d.StackPointer()), code, format, args...)
	}
}

func expected(kind reflect.Kind) string {
	switch kind {
	case reflect.Struct:
		return "an object"
	case reflect.Slice:
		return "an array"
	case reflect.String:
		return "a string in double quotes"
	case reflect.Bool:
		return "true or false"
	default:
		return "a whole number"
	}
}
