package simulator

import (
	"cmp"
	"fmt"
	"slices"
)

// finding is a broken rule. Its words are Spanish, as SUNAT's are, but our own.
type finding struct {
	code    string
	message string
}

func found(code, format string, args ...any) *finding {
	return &finding{code, fmt.Sprintf(format, args...)}
}

// Error lets a finding end a call, as a SOAP fault.
func (f *finding) Error() string { return f.code + " - " + f.message }

// on adds the line, counted from 1, in the form that SUNAT uses. Line 0 is the whole document.
func (f *finding) on(line int) *finding {
	if line == 0 {
		return f
	}
	return found(f.code, "%s - Error en la linea: %d", f.message, line)
}

// verdict gathers what is wrong with a file.
type verdict struct {
	// refusal is the first finding that rejects.
	refusal *finding
	// observations has one finding for each code, which keeps the register small.
	observations []*finding
}

// add takes a finding, if any, as an observation from code 4000 up, and as a refusal below.
func (v *verdict) add(f *finding) {
	switch {
	case f == nil:
	case f.code < "4000":
		v.refusal = cmp.Or(v.refusal, f)
	default:
		v.observe(f)
	}
}

func (v *verdict) observe(f *finding) {
	if !slices.ContainsFunc(v.observations, func(seen *finding) bool { return seen.code == f.code }) {
		v.observations = append(v.observations, f)
	}
}

// answer returns the CDR's code, and either the refusal's words or the observations.
func (v *verdict) answer() (code string, notes []string) {
	if v.refusal != nil {
		return v.refusal.code, []string{v.refusal.message}
	}
	for _, observation := range v.observations {
		notes = append(notes, observation.Error())
	}
	return "0", notes
}
