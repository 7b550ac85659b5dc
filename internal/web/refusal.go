package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/observe"
	"github.com/unavez/unavez/internal/spanish"
)

// maxListed bounds the summary above a form. Every field still shows its own complaint.
const maxListed = 8

// trouble is a refusal that the dashboard words itself.
type trouble struct {
	code fault.Code
	spanish.Notice
}

func (t trouble) Error() string { return t.Title }

var errCrossOrigin = trouble{fault.Forbidden, spanish.Notice{
	Title:  "Este formulario se envió desde otro sitio",
	Advice: "No se hizo nada. Abre el panel y repite la operación desde ahí.",
}}

// refusal is why a request came to nothing, as a page tells it.
type refusal struct {
	spanish.Notice
	Complaints []complaint
	// Original is the service's own words, in English, for whoever gives support.
	Original []string
	// DocumentID names the document that a conflict is with.
	DocumentID string

	status int
}

type complaint struct{ Field, Words string }

// refuse puts an error on the page, with each problem beside its field.
func (v *visit) refuse(err error) {
	f, failure := v.Form, fault.From(err)
	f.Refusal = refusal{Notice: spanish.Refusal(failure.Code), DocumentID: failure.DocumentID}
	if own, ok := errors.AsType[trouble](err); ok {
		failure, f.Refusal.Notice = &fault.Error{Code: own.code}, own.Notice
	}
	observe.Refused(v.request.Context(), failure)
	f.Refusal.status = failure.Status()
	switch {
	case isReuse(err), failure.Code == fault.ExternalIDConflict:
		f.values.Set(keyField, keyAfter(f.Key()))
	case f.Refusal.status == http.StatusConflict:
		f.Refusal.Original = []string{failure.Detail}
	}
	for _, problem := range failure.Problems {
		f.complain(problem)
	}
}

func (f *form) complain(problem fault.Problem) {
	field, r := f.fieldAt(problem.Pointer), &f.Refusal
	if f.complaints[field] == "" {
		f.complaints[field] = spanish.Problem(problem)
		if len(r.Original) < maxListed {
			r.Original = append(r.Original, problem.Pointer+": "+problem.Detail)
		}
	}
	words := f.complaints[field]
	if len(r.Complaints) < maxListed && !slices.ContainsFunc(r.Complaints, func(c complaint) bool { return c.Words == words }) {
		r.Complaints = append(r.Complaints, complaint{field, words})
	}
}

// fieldAt returns the field that holds the value at a pointer, or the pointer if none does.
func (f *form) fieldAt(pointer string) string {
	for at := pointer; at != ""; at = at[:max(0, strings.LastIndexByte(at, '/'))] {
		if field := f.aliases[at]; field != "" {
			return field
		}
		if f.values.Has(at) {
			return at
		}
	}
	return pointer
}

// orAgain shows a form again with what was typed, if sending it failed.
func (v *visit) orAgain(err error, show handler) error {
	if err == nil {
		return nil
	}
	v.refuse(err)
	return show(v)
}

func (v *visit) fail(err error) {
	v.refuse(err)
	if render(v, "error", v.Form.Refusal.Title, struct{}{}) != nil {
		http.Error(v.response, v.Form.Refusal.Title, v.Form.Refusal.status)
	}
}
