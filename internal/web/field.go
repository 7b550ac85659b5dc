package web

import (
	"html/template"
	"slices"

	"github.com/unavez/unavez/internal/receipt"
)

// field is one control as the "field" template draws it.
type field struct {
	Name, Label, Value, Complaint string
	Kind, Hint, Example           string
	Options                       receipt.Catalog
	Focused                       bool
	// Narrow leaves the complaint to be written under the whole row.
	Narrow bool
}

// Field starts a text field, which fieldFuncs then shape in a template's pipeline.
func (f *form) Field(name, label string) field {
	return field{Name: name, Label: label, Value: f.values.Get(name), Complaint: f.complaints[name], Kind: "text"}
}

var fieldFuncs = template.FuncMap{
	"kind":    func(kind string, f field) field { f.Kind = kind; return f },
	"hint":    func(hint string, f field) field { f.Hint = hint; return f },
	"example": func(example string, f field) field { f.Example = example; return f },
	"focus":   func(focused bool, f field) field { f.Focused = focused; return f },
	"narrow":  func(f field) field { f.Narrow = true; return f },
	"among":   among,
	"choices": func(name string) receipt.Catalog { return choices[name] },
}

// among makes a list to choose from. A value that it lacks joins it, or sending the form again would change that value.
func among(options receipt.Catalog, f field) field {
	f.Kind, f.Options = "select", options
	if f.Value != "" && !offers(options, f.Value) {
		f.Options = append(slices.Clip(options), receipt.Entry{Code: f.Value, Name: f.Value})
	}
	return f
}
