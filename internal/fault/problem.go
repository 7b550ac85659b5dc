package fault

import (
	"fmt"
	"slices"
	"strings"
)

// maxProblems bounds an error's size. It leaves room for several on each of 999 lines.
const maxProblems = 5000

// ProblemCode says in what way one value is wrong.
type ProblemCode string

const (
	Required   ProblemCode = "required"
	Unknown    ProblemCode = "unknown_property"
	WrongType  ProblemCode = "wrong_type"
	Invalid    ProblemCode = "invalid"
	OutOfRange ProblemCode = "out_of_range"
	NotAllowed ProblemCode = "not_allowed"
	Mismatch   ProblemCode = "mismatch"

	// These are a certificate's.
	UnknownFormat ProblemCode = "unknown_format"
	Unreadable    ProblemCode = "unreadable"
	NoPrivateKey  ProblemCode = "no_private_key"
	Expired       ProblemCode = "expired"
	NotYetValid   ProblemCode = "not_yet_valid"
)

// Problem is one wrong value in a request.
type Problem struct {
	Pointer string      `json:"pointer" doc:"JSON pointer to the value, or the name of the query parameter."`
	Code    ProblemCode `json:"code"`
	Detail  string      `json:"detail" doc:"What is wrong and how to mend it."`
}

// Problems collects everything wrong with a request, so that one answer lists it all.
type Problems []Problem

// Add records a problem at a JSON pointer.
func (p *Problems) Add(pointer string, code ProblemCode, format string, args ...any) {
	if p.Full() {
		return
	}
	detail := fmt.Sprintf(format, args...)
	// Thousands of problems often say the same, and then share one string.
	if n := len(*p); n > 0 && (*p)[n-1].Detail == detail {
		detail = (*p)[n-1].Detail
	}
	*p = append(*p, Problem{pointer, code, detail})
}

// Full reports whether further problems are dropped.
func (p Problems) Full() bool { return len(p) >= maxProblems }

// Size is about how many bytes the problems take in an answer.
func (p Problems) Size() (bytes int) {
	const framing = len(`{"pointer":"","code":"","detail":""},`)
	for _, problem := range p {
		bytes += framing + len(problem.Pointer) + len(problem.Code) + len(problem.Detail)
	}
	return bytes
}

// Clip drops the problems that do not fit in a size, and says so.
func (e *Error) Clip(bytes int) {
	for i := range e.Problems {
		if bytes -= e.Problems[i : i+1].Size(); bytes < 0 {
			e.Detail = fmt.Sprintf("At least %d values are invalid; errors says how to mend the first %d.", len(e.Problems), i)
			e.Problems = slices.Clone(e.Problems[:i])
			return
		}
	}
}

// Err returns ValidationFailed with the problems, or nil if there are none.
func (p Problems) Err() error {
	if len(p) == 0 {
		return nil
	}
	detail := "One value is invalid; errors says how to mend it."
	if len(p) > 1 {
		detail = fmt.Sprintf("%d values are invalid; errors says how to mend each.", len(p))
	}
	return &Error{Code: ValidationFailed, Detail: detail, Problems: p}
}

// Join returns p, the values that could not be read, together with what checking
// the rest found. A value that could not be read is not also reported as missing.
func (p Problems) Join(checked error) error {
	if len(p) == 0 {
		return checked
	}
	if !Is(checked, ValidationFailed) {
		return p.Err()
	}
	unread := make(map[string]bool, len(p))
	for _, problem := range p {
		unread[problem.Pointer] = true
	}
	found := slices.DeleteFunc(slices.Clone(From(checked).Problems), func(problem Problem) bool {
		for at := problem.Pointer; ; at = at[:strings.LastIndexByte(at, '/')] {
			if unread[at] || !strings.Contains(at, "/") {
				return unread[at]
			}
		}
	})
	return slices.Concat(p, found).Err()
}

// Invalidf is ValidationFailed with a single problem.
func Invalidf(pointer string, code ProblemCode, format string, args ...any) error {
	var problems Problems
	problems.Add(pointer, code, format, args...)
	return problems.Err()
}
