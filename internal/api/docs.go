package api

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
)

var (
	//go:embed docs.html
	docsTemplate string
	//go:embed docs.css
	docsStyle string
)

// docsPolicy allows the page's own style sheet and nothing else.
func docsPolicy() string {
	digest := sha256.Sum256([]byte(docsStyle))
	return "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; style-src 'sha256-" +
		base64.StdEncoding.EncodeToString(digest[:]) + "'"
}

type docsPage struct {
	Version      string
	Style        template.CSS
	Introduction []string
	Dialects     [][]string
	Groups       []*docsGroup
	Events       []*huma.Operation
	Errors       map[fault.Code]fault.Meaning
	Schemas      []docsSchema
}

type docsGroup struct {
	Name       string
	Operations []*huma.Operation
}

type docsSchema struct {
	*huma.Schema
	Name string
	// Fields are an object's properties, in the shape that parameters have.
	Fields []*huma.Param
}

func renderDocs(ref *reference) ([]byte, error) {
	page := docsPage{
		Version: ref.Info.Version, Style: template.CSS(docsStyle), Introduction: strings.Split(introduction, "\n\n"),
		Dialects: dialectRows, Events: ref.events, Errors: fault.Meanings,
	}
	for _, operation := range ref.operations {
		at := slices.IndexFunc(page.Groups, func(group *docsGroup) bool { return group.Name == operation.Tags[0] })
		if at < 0 {
			at, page.Groups = len(page.Groups), append(page.Groups, &docsGroup{Name: operation.Tags[0]})
		}
		page.Groups[at].Operations = append(page.Groups[at].Operations, operation)
	}
	all := ref.Components.Schemas.Map()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		schema := docsSchema{Schema: all[name], Name: name}
		for _, field := range ref.propertyOrder[name] {
			property := schema.Properties[field]
			schema.Fields = append(schema.Fields, &huma.Param{
				Name: field, Schema: property, Description: property.Description, Required: slices.Contains(schema.Required, field),
			})
		}
		page.Schemas = append(page.Schemas, schema)
	}
	parsed, err := template.New("").Funcs(template.FuncMap{
		"spans": func(text string) []string { return strings.Split(text, "`") },
		"odd":   func(i int) bool { return i%2 == 1 },
		"named": func(pointer string) string { return strings.TrimPrefix(pointer, schemaPrefix) },
		"json":  indented,
		"whole": func(bound *float64) int64 { return int64(*bound) },
		"curl": func(operation *huma.Operation, name string, example *huma.Example) (string, error) {
			return curlLine(ref.Servers[0].URL, operation, name, example)
		},
	}).Parse(docsTemplate)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = parsed.Execute(&html, page)
	return html.Bytes(), err
}

// indented takes any because that is how huma holds an example.
func indented(example any) (string, error) {
	text, err := json.Marshal(example, jsontext.WithIndent("  "))
	return string(text), err
}

func curlLine(origin string, operation *huma.Operation, name string, example *huma.Example) (string, error) {
	lines := []string{"curl " + origin + operation.Path, `-H "Authorization: Bearer $UNAVEZ_API_KEY"`}
	if operation.Method != http.MethodPost {
		lines[0] += " -X " + operation.Method
	}
	if slices.ContainsFunc(operation.Parameters, func(p *huma.Param) bool { return p.In == "header" && p.Required }) {
		lines = append(lines, "-H 'Idempotency-Key: "+name+"-1'")
	}
	body, err := indented(example.Value)
	return strings.Join(append(lines, "-d '"+body+"'"), " \\\n  "), err
}
