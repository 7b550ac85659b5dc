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
	for _, p := range Properties(t) {
		s.fields[p.Name] = field{p.Field.Index, textRule(p.Field.Tag.Get("input"))}
		names = append(names, p.Name)
	}
	s.names = cmp.Or(strings.Join(names, ", "), "none")
	shapes.Store(t, s)
	return s
}

// Property is a struct's field under its name in JSON.
type Property struct {
	Name  string
	Field reflect.StructField
}

// Properties lists a struct type's, in the order in which it declares them.
func Properties(t reflect.Type) (all []Property) {
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			all = append(all, Property{name, f})
		}
	}
	return all
}
