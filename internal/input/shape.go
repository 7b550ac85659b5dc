package input

import (
	"cmp"
	"reflect"
	"strings"
	"sync"
)

// shape is the JSON properties of a struct type.
type shape struct {
	fields map[string]field
	// names lists the properties for an error message.
	names string
}

type field struct {
	index []int
	rule  textRule
}

// textRule is a field's input tag.
type textRule string

const (
	trimmed  textRule = ""
	verbatim textRule = "verbatim"
	// filled is for an optional field whose absence would widen the request.
	filled textRule = "filled"
)

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{fields: map[string]field{}}
	var names []string
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			s.fields[name] = field{f.Index, textRule(f.Tag.Get("input"))}
			names = append(names, name)
		}
	}
	s.names = cmp.Or(strings.Join(names, ", "), "none")
	shapes.Store(t, s)
	return s
}
