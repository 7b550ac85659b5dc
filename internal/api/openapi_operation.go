package api

import (
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/observe"
)

var (
	pathVariable = regexp.MustCompile(`\{(\w+)\}`)
	unavailable  = []fault.Code{fault.DatabaseUnavailable, fault.Overloaded}
)

func (ref *reference) operation(r *route) *huma.Operation {
	resource := strings.Split(r.path, "/")[2]
	operation := &huma.Operation{
		Method: r.method, Path: r.path, OperationID: r.name, Summary: r.summary, Description: r.limits(),
		Tags: []string{strings.ToUpper(resource[:1]) + resource[1:]}, Parameters: r.parameters(),
		Responses: map[string]*huma.Response{strconv.Itoa(r.status): ref.success(r, http.StatusText(r.status))},
	}
	if r.need.Write && r.status != http.StatusOK {
		operation.Responses["200"] = ref.success(r, "A replay, in the `alternate` dialect")
	}
	for status, codes := range r.refusals() {
		operation.Responses[strconv.Itoa(status)] = ref.refusal(codes)
	}
	return operation
}

// limits says which API keys are turned away.
func (r *route) limits() string {
	var sentences []string
	if r.need.Test {
		sentences = append(sentences, "Needs a `test` key.")
	}
	if r.need.WholeAccount {
		sentences = append(sentences, "Needs a key that is not limited to one company.")
	}
	if r.method == http.MethodPost && !r.need.Write {
		sentences = append(sentences, "Changes nothing, so a read-only key will do.")
	}
	return strings.Join(sentences, " ")
}

func (r *route) parameters() (all []*huma.Param) {
	for _, variable := range pathVariable.FindAllStringSubmatch(r.path, -1) {
		all = append(all, &huma.Param{Name: variable[1], In: "path", Required: true, Schema: textSchema()})
	}
	for _, p := range r.query {
		schema := textSchema(p.oneOf...)
		if p.date {
			schema.Format = "date"
		} else if p.max > 0 {
			schema = &huma.Schema{Type: huma.TypeInteger, Minimum: new(float64(p.min)), Maximum: new(float64(p.max))}
		}
		all = append(all, &huma.Param{Name: p.name, In: "query", Required: p.required, Description: p.doc, Schema: schema})
	}
	if r.need.Write {
		all = append(all, &huma.Param{
			Name: "Idempotency-Key", In: "header", Required: r.keyRequired,
			Description: "Made once, and the same on every retry. A UUID suits both dialects.",
			Schema:      &huma.Schema{Type: huma.TypeString, MinLength: new(1), MaxLength: new(128)},
		})
	}
	return all
}

func (ref *reference) requestBody(r *route) *huma.RequestBody {
	if r.request == nil {
		return nil
	}
	return &huma.RequestBody{Required: !r.bodyOptional, Content: contentOf(jsonType, ref.ofRequest(r.request))}
}

func (ref *reference) success(r *route, description string) *huma.Response {
	response := &huma.Response{Description: description, Headers: map[string]*huma.Param{
		"Request-Id": {Description: "Names this request in the server's log.", Schema: textSchema()},
	}}
	if r.need.Write {
		response.Headers[observe.ReplayedHeader] = &huma.Param{Description: "Present when this is the first answer, repeated.", Schema: textSchema("true")}
	}
	if r.response != nil {
		response.Content = contentOf(jsonType, ref.ofResponse(r.response))
		return response
	}
	response.Content = contentOf(r.mediaType, &huma.Schema{Type: huma.TypeString, Format: "binary"})
	response.Headers["Content-Disposition"] = &huma.Param{Description: "Gives the file's name.", Schema: textSchema()}
	return response
}

// refusal describes one status, whose code is among those given.
func (ref *reference) refusal(codes []fault.Code) *huma.Response {
	narrowed := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"code": textSchema(words(codes...)...)}}
	response := &huma.Response{
		Description: "`" + strings.Join(words(codes...), "`, `") + "`",
		Content:     contentOf(problemType, &huma.Schema{AllOf: []*huma.Schema{ref.ofResponse(reflect.TypeFor[Error]()), narrowed}}),
	}
	if slices.ContainsFunc(codes, func(code fault.Code) bool {
		return code == fault.RateLimited || code == fault.Overloaded || code == fault.KeyInProgress
	}) {
		response.Headers = map[string]*huma.Param{"Retry-After": {Description: "Seconds to wait.", Schema: &huma.Schema{Type: huma.TypeInteger}}}
	}
	return response
}

// refusals returns the codes that a route can answer with, by status.
func (r *route) refusals() map[int][]fault.Code {
	codes := map[fault.Code]bool{}
	add := func(applies bool, more ...fault.Code) {
		for _, code := range more {
			if applies {
				codes[code] = true
			}
		}
	}
	namesCompany := r.request != nil && slices.ContainsFunc(input.Properties(r.request), func(p input.Property) bool { return p.Name == "company_id" }) ||
		slices.ContainsFunc(r.query, func(p parameter) bool { return p.name == "company_id" && r.response == nil })
	add(true, slices.Concat(unavailable, r.conflicts, []fault.Code{fault.Unauthorized, fault.RateLimited, fault.Internal})...)
	add(r.need.Write || r.need.WholeAccount || r.need.Test, fault.Forbidden)
	add(namesCompany || pathVariable.MatchString(r.path), fault.NotFound)
	add(len(r.query) > 0, fault.FilterInvalid)
	add(r.method != http.MethodGet, fault.JSONInvalid, fault.PayloadTooLarge, fault.UnsupportedMediaType, fault.ValidationFailed)
	add(r.need.Write, fault.KeyInvalid, fault.KeyReused, fault.KeyConflict, fault.KeyInProgress)
	add(r.keyRequired, fault.KeyRequired, fault.KeyMissing)

	byStatus := map[int][]fault.Code{}
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		status := fault.Meanings[code].Status
		byStatus[status] = append(byStatus[status], code)
		if code == fault.KeyInvalid { // the alternate dialect gives it another status
			byStatus[http.StatusUnprocessableEntity] = append(byStatus[http.StatusUnprocessableEntity], code)
		}
	}
	return byStatus
}
