package api

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

const introduction = "unavez issues Peru's electronic receipts to SUNAT exactly once. " +
	"`POST /v1/documents` answers at once with a numbered and signed document; the server then reports it to SUNAT, and retries by itself. " +
	"Learn the verdict from `?wait=`, a webhook or the event feed." +
	"\n\nSend an API key as `Authorization: Bearer uv_test_…`. A `test` key is answered by a simulator and a `live` key by SUNAT; the two share nothing." +
	"\n\nSend decimals as strings or JSON numbers; they come back as strings. Dates are `YYYY-MM-DD` in Lima. " +
	"In a request, `null` means absent and an unknown property is refused. Responses may gain properties." +
	"\n\nMake one `Idempotency-Key` for each change, and send the same key and the same bytes again after a network error, " +
	"`idempotency_in_progress`, 429, 500 or 503. Any other 4xx leaves nothing behind, so the corrected request may keep its key. " +
	"A replay has the header `Idempotent-Replayed: true`. A key's answer is kept for a day unless the operator says otherwise; an `external_id` guards its sale for ever." +
	"\n\nAn API key speaks one of two dialects, which differ in this table alone."

// dialectRows is a table whose first row is its headings.
var dialectRows = [][]string{
	{"Idempotency-Key", "`standard` (default)", "`alternate`"},
	{"Valid", "1 to 128 of `A-Za-z0-9._:-`", "any 1 to 64 characters"},
	{"Missing", "400 `idempotency_key_required`", "422 `idempotency_key_missing`"},
	{"Malformed", "400 `idempotency_key_invalid`", "422 `idempotency_key_invalid`"},
	{"Same request again", "the first status and body", "200 and the first body"},
	{"Another request", "422 `idempotency_key_reused`", "409 `idempotency_conflict`"},
}

var eventSummaries = map[receipt.Change]string{
	receipt.DocumentAccepted:     "SUNAT accepted a document",
	receipt.DocumentRejected:     "A document was rejected",
	receipt.DocumentCancelled:    "SUNAT voided a document",
	receipt.DocumentCancelFailed: "SUNAT refused to void a document",
	receipt.DocumentAttention:    "A document needs a person",
	receipt.CompanyAttention:     "A company needs a person",
}

// reference is the OpenAPI document, with the orders that its maps lose.
type reference struct {
	*huma.OpenAPI
	*schemas
	operations, events []*huma.Operation
}

func describe(routes []route, version, publicURL string) (*reference, error) {
	ref := &reference{schemas: newSchemas(), OpenAPI: &huma.OpenAPI{
		OpenAPI:  "3.1.0",
		Info:     &huma.Info{Title: "unavez", Version: version, Description: introduction + "\n\n" + markdownTable(dialectRows)},
		Servers:  []*huma.Server{{URL: publicURL}},
		Security: []map[string][]string{{"apiKey": {}}},
		Webhooks: map[string]*huma.PathItem{},
	}}
	for i := range routes {
		ref.operations = append(ref.operations, ref.operation(&routes[i]))
	}
	for _, change := range receipt.Changes {
		event := ref.event(change)
		ref.events, ref.Webhooks[string(change)] = append(ref.events, event), &huma.PathItem{Post: event}
	}
	// Requests come last, so that a type which responses also use keeps its plain name there.
	for i := range routes {
		ref.operations[i].RequestBody = ref.requestBody(&routes[i])
	}
	ref.operations = append(ref.operations, ref.probes()...)
	for _, operation := range ref.operations {
		ref.AddOperation(operation)
	}
	ref.Components = &huma.Components{Schemas: ref.finish(), SecuritySchemes: map[string]*huma.SecurityScheme{
		"apiKey": {Type: "http", Scheme: "bearer", Description: "An API key, `uv_test_…` or `uv_live_…`, from `unavez keys create`."},
	}}
	return ref, ref.addExamples()
}

func (ref *reference) event(change receipt.Change) *huma.Operation {
	body := reflect.TypeFor[view.Event[view.Document]]()
	if change == receipt.CompanyAttention {
		body = reflect.TypeFor[view.Event[view.Company]]()
	}
	header := func(name, description string) *huma.Param {
		return &huma.Param{Name: name, In: "header", Required: true, Description: description, Schema: textSchema()}
	}
	return &huma.Operation{
		Method: http.MethodPost, Path: string(change), OperationID: string(change), Summary: eventSummaries[change],
		Security: []map[string][]string{},
		Parameters: []*huma.Param{
			header("webhook-id", "The event's id, the same on every delivery. Use it to drop repeats."),
			header("webhook-timestamp", "When this delivery was sent, in Unix seconds."),
			header("webhook-signature", "As the Standard Webhooks specification says. Verify it with one of its libraries."),
		},
		RequestBody: &huma.RequestBody{Required: true, Content: contentOf(jsonType, ref.ofResponse(body))},
		Responses:   map[string]*huma.Response{"2XX": {Description: "Received. After any other answer the event is sent again."}},
	}
}

// probes describes what is served outside the route table, with no API key.
func (ref *reference) probes() []*huma.Operation {
	probe := func(path, name, summary, mediaType string, schema *huma.Schema) *huma.Operation {
		return &huma.Operation{
			Method: http.MethodGet, Path: path, OperationID: name, Summary: summary, Tags: []string{"Monitoring"},
			Description: "Needs no API key.", Security: []map[string][]string{},
			Responses: map[string]*huma.Response{"200": {Description: "OK", Content: contentOf(mediaType, schema)}},
		}
	}
	healthy := &huma.Schema{Type: huma.TypeObject, Required: []string{"status"}, Properties: map[string]*huma.Schema{"status": textSchema("ok")}}
	ready := probe("/readyz", "getReadiness", "Learn if this node can take requests", jsonType, healthy)
	ready.Responses["503"] = ref.refusal(unavailable)
	return []*huma.Operation{
		probe("/healthz", "getHealth", "Learn if the process is alive", jsonType, healthy),
		ready,
		probe("/metrics", "getMetrics", "Read the Prometheus metrics", "text/plain", textSchema()),
	}
}

func contentOf(mediaType string, schema *huma.Schema) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: schema}}
}

func markdownTable(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&table, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}
