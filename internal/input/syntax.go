package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
)

var (
	errTooDeep  = fmt.Errorf("it nests deeper than %d levels", maxDepth)
	errTrailing = errors.New("something follows the end of the object")
)

// syntaxError names the cause in our own words: the parser's may quote a password.
func syntaxError(text []byte, err error) error {
	place := ""
	syntax, located := errors.AsType[*jsontext.SyntacticError](err)
	if located {
		before := text[:min(int(syntax.ByteOffset), len(text))]
		lastLine := before[bytes.LastIndexByte(before, '\n')+1:]
		place = fmt.Sprintf(" at line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(lastLine)+1)
	}
	var cause string
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		cause = "it is empty; send an object"
	case errors.Is(err, errTooDeep), errors.Is(err, errTrailing):
		cause = err.Error()
	case errors.Is(err, jsontext.ErrDuplicateName):
		cause = fmt.Sprintf("the property %.*s is given twice", maxPointer, syntax.JSONPointer)
	case !utf8.Valid(text):
		cause = "it is not UTF-8; save or encode it as UTF-8"
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "it ends before every string, object and array is closed"
	default:
		cause = "look for a missing or extra comma, a comment, a wrong quote, or an unescaped character in a string"
	}
	return fault.New(fault.JSONInvalid, "The body is not valid JSON%s: %s.", place, cause)
}
