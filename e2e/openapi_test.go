package e2e

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/view"
)

// openAPI is the served document, as far as the tests read it.
type openAPI struct {
	Paths      map[string]map[string]openAPIOperation `json:"paths"`
	Webhooks   map[string]map[string]openAPIOperation `json:"webhooks"`
	Components struct {
		Schemas map[string]*openAPISchema `json:"schemas"`
	} `json:"components"`
}

type openAPIOperation struct {
	ID        string                 `json:"operationId"`
	Request   openAPIBody            `json:"requestBody"`
	Responses map[string]openAPIBody `json:"responses"`
}

type openAPIBody struct {
	Content map[string]struct {
		Schema   *openAPISchema `json:"schema"`
		Examples map[string]struct {
			Value jsontext.Value `json:"value"`
		} `json:"examples"`
	} `json:"content"`
}

type openAPISchema struct {
	Ref        string                    `json:"$ref"`
	Type       any                       `json:"type"`
	Format     string                    `json:"format"`
	Pattern    string                    `json:"pattern"`
	Enum       []any                     `json:"enum"`
	Required   []string                  `json:"required"`
	Items      *openAPISchema            `json:"items"`
	Properties map[string]*openAPISchema `json:"properties"`
	AnyOf      []*openAPISchema          `json:"anyOf"`
	OneOf      []*openAPISchema          `json:"oneOf"`
	AllOf      []*openAPISchema          `json:"allOf"`
	Examples   []jsontext.Value          `json:"examples"`
}

// validator turns a schema into huma's. A closed object refuses what it does not describe.
func (s *openAPISchema) validator(closed bool) *huma.Schema {
	if s == nil {
		return nil
	}
	each := func(schemas []*openAPISchema) (all []*huma.Schema) {
		for _, schema := range schemas {
			all = append(all, schema.validator(false))
		}
		return all
	}
	v := &huma.Schema{
		Ref: s.Ref, Format: s.Format, Pattern: s.Pattern, Enum: s.Enum, Required: s.Required, Items: s.Items.validator(false),
		AnyOf: each(s.AnyOf), OneOf: each(s.OneOf), AllOf: each(s.AllOf), Properties: map[string]*huma.Schema{}, AdditionalProperties: !closed,
	}
	if v.Type, _ = s.Type.(string); v.Type == "" && s.Type != nil {
		v.Type, v.Nullable = s.Type.([]any)[0].(string), true
	}
	for name, property := range s.Properties {
		v.Properties[name] = property.validator(false)
	}
	v.PrecomputeMessages()
	return v
}

// described is a caller that holds every exchange against the server's OpenAPI document.
type described struct {
	caller
	openAPI
	registry huma.Registry
	// succeeded are the ids of the operations that have answered 2xx.
	succeeded map[string]bool
	// receiverURL takes the place of the examples' webhook, so that no delivery leaves the test.
	receiverURL string
}

func describedBy(shop caller) *described {
	d := &described{
		caller: shop, openAPI: decode[openAPI](shop.get("/openapi.json").is(http.StatusOK)),
		registry: huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer), succeeded: map[string]bool{},
	}
	for name, schema := range d.Components.Schemas {
		d.registry.Map()[name] = schema.validator(true)
	}
	return d
}

func (d *described) faults(schema *openAPISchema, text string) []error {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return []error{err}
	}
	var result huma.ValidateResult
	huma.Validate(d.registry, schema.validator(false), huma.NewPathBuffer(nil, 0), huma.ModeReadFromServer, value, &result)
	return result.Errors
}

func (d *described) conforms(what string, schema *openAPISchema, text string) {
	d.t.Helper()
	if faults := d.faults(schema, text); len(faults) > 0 {
		d.t.Errorf("%s departs from its schema: %.1500v", what, faults)
	}
}

// call sends to a route such as "GET /v1/documents/{id}?wait=1", whose variables take the ids in order.
func (d *described) call(route, key, body string, ids ...string) reply {
	d.t.Helper()
	method, target, _ := strings.Cut(route, " ")
	template, _, _ := strings.Cut(target, "?")
	for _, id := range ids {
		target = strings.Replace(target, regexp.MustCompile(`\{\w+\}`).FindString(target), id, 1)
	}
	var headers []string
	if key != "" {
		headers = []string{"Idempotency-Key", key}
	}
	answer, operation := d.send(method, target, body, headers...), d.Paths[template][strings.ToLower(method)]
	mediaType, _, _ := strings.Cut(answer.header.Get("Content-Type"), ";")
	content, known := operation.Responses[strconv.Itoa(answer.status)].Content[mediaType]
	if !known {
		d.t.Errorf("%s answered %d %s, which is not described: %.300s", route, answer.status, mediaType, answer.body)
	} else if strings.HasSuffix(mediaType, "json") {
		d.conforms(route, content.Schema, answer.body)
	}
	if answer.status < http.StatusMultipleChoices {
		d.succeeded[operation.ID] = true
		if body != "" {
			d.conforms("the request to "+route, operation.Request.Content["application/json"].Schema, body)
		}
	}
	return answer
}

// examples posts each example of a route, and returns the id in the last answer.
func (d *described) examples(route string, ids ...string) string {
	d.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	examples := d.Paths[path][strings.ToLower(method)].Request.Content["application/json"].Examples
	var last reply
	for _, name := range slices.Sorted(maps.Keys(examples)) {
		body := strings.ReplaceAll(string(examples[name].Value), "https://tienda.example.com", d.receiverURL)
		if last = d.call(route, name+"-1", body, ids...); last.status >= http.StatusMultipleChoices {
			d.t.Fatalf("the example %s gave %s", name, last.body)
		}
	}
	if last.t == nil {
		d.t.Fatalf("%s has no example", route)
	}
	return decode[struct {
		ID string `json:"id"`
	}](last).ID
}

func TestOpenAPIDescribesRealExchanges(t *testing.T) {
	t.Parallel()
	node := newInstall(t).serve("--summary-interval", "10ms", "--allow-private", "127.0.0.1/32")
	d := describedBy(node.demo())
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	d.receiverURL = receiver.URL
	hook := d.examples("POST /v1/webhooks")
	d.examples("POST /v1/documents/preview")
	d.examples("POST /v1/documents")
	cancelled := d.issue(boleta()).ID
	d.reaches(cancelled, receipt.Accepted)
	d.examples("POST /v1/documents/{id}/cancel", cancelled)
	d.reaches(cancelled, receipt.Cancelled)
	files, _ := filepath.Glob(filepath.Join(testenv.Root(), "examples", "*.json"))
	for _, file := range files {
		d.call("POST /v1/documents", filepath.Base(file), readText(t, file)) // some are refused, which is described too
	}
	d.examples("POST /v1/credentials")
	company := d.examples("POST /v1/companies")
	d.examples("PATCH /v1/companies/{id}", company)
	d.examples("POST /v1/companies/{id}/series", company)
	d.call("DELETE /v1/keys/{id}", "", "", d.examples("POST /v1/keys"))
	d.examples("POST /v1/webhooks/{id}/rotate", hook)
	d.call("POST /v1/documents/{id}/retry", "", "", cancelled)
	d.call("POST /v1/documents/{id}/settle", "", `{"status": "accepted", "reason": "Visto en SOL"}`, cancelled)
	d.examples("POST /v1/test/faults")
	summary := decode[view.List[view.Summary]](d.get("/v1/summaries")).Data[0].ID

	d.call("GET /v1/exports?month="+string(d.documents("")[0].IssueDate[:7])+"&company_id="+company, "", "").is(http.StatusOK)
	// Every read is tried, those added later too, on whichever object suits it.
	for path, methods := range d.Paths {
		if _, reads := methods["get"]; reads {
			for _, id := range []string{cancelled, company, hook, summary} {
				d.call("GET "+path, "", "", slices.Repeat([]string{id}, strings.Count(path, "{"))...)
			}
		}
	}
	for _, id := range []string{"getDocument", "listDocuments", "getDocumentPDF", "listEvents", "getCompany", "listSeries", "listWebhookDeliveries", "getSummary", "getMetrics"} {
		if !d.succeeded[id] {
			t.Errorf("%s was never answered", id)
		}
	}
	events := decode[view.Feed[jsontext.Value]](d.get("/v1/events")).Data
	for _, event := range events {
		d.conforms(string(event.Type), d.Webhooks[string(event.Type)]["post"].Request.Content["application/json"].Schema, string(sure(json.Marshal(event))(t)))
	}
	if len(events) == 0 || len(d.Webhooks) != len(receipt.Changes) {
		t.Errorf("checked %d events against %d types", len(events), len(d.Webhooks))
	}
	for name, schema := range d.Components.Schemas {
		for _, example := range schema.Examples {
			d.conforms("the example of "+name, schema, string(example))
		}
	}
}

func TestOpenAPIDescribesRefusalsInBothDialects(t *testing.T) {
	t.Parallel()
	node := newInstall(t).serve("--role", "api")
	d := describedBy(node.demo())
	const issue = "POST /v1/documents"
	first := d.call(issue, "a", boleta(`"external_id": "a"`)).is(http.StatusCreated)
	for _, key := range []string{d.key, node.createKey("--dialect", "alternate"), node.createKey("--read-only"), "uv_test_wrong"} {
		d.key = key
		for _, request := range [][2]string{
			{"a", boleta(`"external_id": "a"`)}, {"a", boleta()}, {"b", boleta(`"external_id": "a"`)}, {"", boleta()},
			{strings.Repeat("k", 129), boleta()}, {"b", "{"}, {"b", "{}"}, {"b", boleta(`"company_id": "absent"`)},
		} {
			d.call(issue, request[0], request[1])
		}
		d.call("GET /v1/documents?colour=red", "", "")
	}

	document := &openAPISchema{Ref: "#/components/schemas/Document"}
	for truth, lie := range map[string]string{
		`"payable":"118.00"`: `"payable":118`, `"igv":"18.00"`: `"igv":"18"`, `"status":"pending"`: `"status":null`,
		`"issue_date":"`: `"issue_date":"x`, `"attention":null`: `"attention":{}`, `"hash":`: `"extra":1,"hash":`,
	} {
		if len(d.faults(document, strings.Replace(first.body, truth, lie, 1))) == 0 {
			t.Errorf("the schema allows %s", lie)
		}
	}
}

func TestDocsPageStandsAlone(t *testing.T) {
	t.Parallel()
	anyone := newInstall(t).serve().as("")
	page := anyone.get("/docs").is(http.StatusOK)
	if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	if outside := regexp.MustCompile(`<script|<link|src=|href="(https?:)?//|ZgotmplZ`).FindString(page.body); outside != "" {
		t.Errorf("the page has %s", outside)
	}
	var anchors []string
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page.body, -1) {
		anchors = append(anchors, link[1])
	}
	for _, methods := range describedBy(anyone).Paths {
		for _, operation := range methods {
			anchors = append(anchors, operation.ID)
		}
	}
	for _, anchor := range anchors {
		if count := strings.Count(page.body, ` id="`+anchor+`"`); count != 1 {
			t.Errorf("the page has %d of #%s", count, anchor)
		}
	}
}
