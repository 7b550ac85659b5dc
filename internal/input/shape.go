package input

import (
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
	index    []int
	verbatim bool
}

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{fields: map[string]field{}, names: "none"}
	var names []string
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			s.fields[name] = field{f.Index, f.Tag.Get("input") == "verbatim"}
			names = append(names, name)
			s.names = strings.Join(names, ", ")
		}
	}
	shapes.Store(t, s)
	return s
}
