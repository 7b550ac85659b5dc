package api

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

const schemaPrefix = "#/components/schemas/"

// schemaNames are for the types whose Go names would mislead.
var schemaNames = map[reflect.Type]string{
	reflect.TypeFor[receipt.Document]():          "Preview",
	reflect.TypeFor[view.Feed[view.Document]]():  "EventFeed",
	reflect.TypeFor[view.Event[view.Document]](): "DocumentEvent",
	reflect.TypeFor[view.Event[view.Company]]():  "CompanyEvent",
}

// schemas describes Go types. Requests have a registry apart, because they take
// numbers for decimals and refuse unknown properties, while responses do neither.
type schemas struct {
	responses, requests huma.Registry
	owners              map[string]reflect.Type
	// propertyOrder lists each object's properties as its type declares them.
	propertyOrder map[string][]string
}

func newSchemas() *schemas {
	s := &schemas{owners: map[string]reflect.Type{}, propertyOrder: map[string][]string{}}
	s.responses = huma.NewMapRegistry(schemaPrefix, s.name)
	s.requests = huma.NewMapRegistry(schemaPrefix, func(t reflect.Type, hint string) string {
		name := s.name(t, hint)
		if s.responses.Map()[name] != nil {
			return name + "Input"
		}
		return name
	})
	return s
}

func (s *schemas) ofResponse(t reflect.Type) *huma.Schema { return s.responses.Schema(t, true, "") }
func (s *schemas) ofRequest(t reflect.Type) *huma.Schema  { return s.requests.Schema(t, true, "") }

// name gives a type's own name, with its package in front if another type has taken that.
func (s *schemas) name(t reflect.Type, hint string) string {
	t = pointedAt(t)
	name := cmp.Or(schemaNames[t], huma.DefaultSchemaNamer(t, hint))
	if t.Kind() != reflect.Struct {
		return name
	}
	if item, isList := strings.CutPrefix(name, "List"); isList {
		name = item + "List"
	}
	if owner, taken := s.owners[name]; taken && owner != t {
		folder := path.Base(t.PkgPath())
		name = strings.ToUpper(folder[:1]) + folder[1:] + name
	}
	s.owners[name] = t
	return name
}

// finish corrects what huma cannot know of our types, and returns every schema in one registry.
func (s *schemas) finish() huma.Registry {
	s.refine(s.responses, false)
	s.refine(s.requests, true)
	all := s.responses.Map()
	maps.Copy(all, s.requests.Map())
	maps.Copy(all, map[string]*huma.Schema{
		"Money":   {Type: huma.TypeString, Pattern: `^-?\d+\.\d{2}$`, Description: "An exact amount with two decimals.", Examples: []any{"118.00"}},
		"Decimal": {Type: huma.TypeString, Pattern: `^-?\d+(\.\d{1,10})?$`, Description: "An exact number with up to ten decimals.", Examples: []any{"2.5"}},
		"DecimalInput": {
			AnyOf: []*huma.Schema{textSchema(), {Type: huma.TypeNumber}}, Examples: []any{"118.00"},
			Description: "A number with a point and no grouping, read exactly. A string keeps it clear of your language's floats.",
		},
	})
	events := words(receipt.Changes...)
	all["DocumentEvent"].Properties["type"] = textSchema(slices.DeleteFunc(events, func(change string) bool { return change == string(receipt.CompanyAttention) })...)
	all["CompanyEvent"].Properties["type"] = textSchema(string(receipt.CompanyAttention))
	all["EventFeed"].Properties["data"].Items = &huma.Schema{OneOf: []*huma.Schema{schemaNamed("DocumentEvent"), schemaNamed("CompanyEvent")}}
	return s.responses
}

func (s *schemas) refine(registry huma.Registry, request bool) {
	for name, object := range registry.Map() {
		if !request {
			object.AdditionalProperties = nil
		}
		for _, p := range input.Properties(registry.TypeFromRef(schemaPrefix + name)) {
			property := trueSchema(object.Properties[p.Name], p.Field.Type, request)
			if !request && p.Field.Type.Kind() == reflect.Pointer && slices.Contains(object.Required, p.Name) {
				property = orNull(property)
			}
			object.Properties[p.Name] = property
			s.propertyOrder[name] = append(s.propertyOrder[name], p.Name)
		}
	}
}

// trueSchema mends huma's guess at a value that is there: it takes every pointer
// and slice for nullable, and decimals, dates and codes for any text.
func trueSchema(guess *huma.Schema, t reflect.Type, request bool) *huma.Schema {
	guess.Nullable = false
	oneOf := func(values []string) {
		if guess.Enum == nil {
			guess.Enum = textSchema(values...).Enum
		}
	}
	switch t = pointedAt(t); t {
	case reflect.TypeFor[decimal.Money](), reflect.TypeFor[decimal.Decimal]():
		guess.Type, guess.Ref = "", schemaPrefix+t.Name()
		if request {
			guess.Ref = schemaPrefix + "DecimalInput"
		}
	case reflect.TypeFor[receipt.Date]():
		guess.Format = "date"
	case reflect.TypeFor[receipt.Type]():
		oneOf(words(receipt.Types...))
	case reflect.TypeFor[receipt.Change]():
		oneOf(words(receipt.Changes...))
	case reflect.TypeFor[fault.Code]():
		oneOf(words(slices.Sorted(maps.Keys(fault.Meanings))...))
	}
	if guess.Items != nil {
		guess.Items = trueSchema(guess.Items, t.Elem(), request)
	}
	return guess
}

func orNull(schema *huma.Schema) *huma.Schema {
	if schema.Ref != "" {
		return &huma.Schema{Description: schema.Description, AnyOf: []*huma.Schema{{Ref: schema.Ref}, {Type: huma.TypeNull}}}
	}
	if schema.Nullable = true; schema.Enum != nil {
		schema.Enum = append(schema.Enum, nil)
	}
	return schema
}

// textSchema is any text, or one of the values given.
func textSchema(values ...string) *huma.Schema {
	schema := &huma.Schema{Type: huma.TypeString}
	for _, value := range values {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}

func schemaNamed(name string) *huma.Schema { return &huma.Schema{Ref: schemaPrefix + name} }

func pointedAt(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
