package api

import (
	_ "embed"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The tests send these requests to a real server, and check these responses against their schemas.
//
//go:embed openapi_examples.json
var examplesJSON []byte

type examples struct {
	// Requests are by operation and name, and Schemas by name.
	Requests map[string]map[string]requestExample `json:"requests"`
	Schemas  map[string]jsontext.Value            `json:"schemas"`
}

type requestExample struct {
	Summary string         `json:"summary"`
	Value   jsontext.Value `json:"value"`
}

func (ref *reference) addExamples() error {
	var all examples
	if err := json.Unmarshal(examplesJSON, &all); err != nil {
		return err
	}
	for _, operation := range ref.operations {
		if len(all.Requests[operation.OperationID]) == 0 {
			continue
		}
		named := map[string]*huma.Example{}
		for name, example := range all.Requests[operation.OperationID] {
			named[name] = &huma.Example{Summary: example.Summary, Value: example.Value}
		}
		operation.RequestBody.Content[jsonType].Examples = named
	}
	for name, value := range all.Schemas {
		ref.Components.Schemas.Map()[name].Examples = []any{value}
	}
	return nil
}
