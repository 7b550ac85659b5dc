package e2e

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
)

// invalidAt ends the test unless the reply is validation_failed with one problem at each pointer, and no other.
func (r reply) invalidAt(pointers ...string) fault.Problems {
	r.t.Helper()
	return r.problemsAt(fault.ValidationFailed, pointers)
}

func (r reply) problemsAt(code fault.Code, pointers []string) fault.Problems {
	r.t.Helper()
	problems := r.refused(422, code).Errors
	var got []string
	for _, problem := range problems {
		if got = append(got, problem.Pointer); problem.Code == "" || problem.Detail == "" {
			r.t.Fatalf("a problem is not whole: %s", r.body)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(pointers))) {
		r.t.Fatalf("the problems are at %q and not %q: %s", got, pointers, r.body)
	}
	return problems
}

func TestErrorTable(t *testing.T) {
	demo := newInstall(t).serve("--role", "api").demo()
	for name, test := range map[string]func(*testing.T, caller){
		"refusals": testRefusals, "what counts as JSON": testWhatCountsAsJSON, "size": testBodySize,
		"every problem at once": testEveryProblemAtOnce, "untidy input": testUntidyInput,
	} {
		t.Run(name, func(t *testing.T) { test(t, demo.during(t)) })
	}
}

func testRefusals(t *testing.T, c caller) {
	for _, broken := range []string{
		"", "{", "type=boleta", boleta() + boleta(), boleta(`"type": "boleta"`), boleta("\"note\": \"a\xf1o\""),
		boleta(`"x": ` + strings.Repeat("[", 32) + strings.Repeat("]", 32)),
	} {
		c.post(documentsPath, broken).refused(400, "json_invalid")
		c.post(documentsPath+"/preview", broken).refused(400, "json_invalid")
	}
	nobody := caller{t, c.url, ""}
	for _, authorization := range []string{"", c.key, "Basic " + c.key, "Bearer", "Bearer " + c.key + "X", "Bearer " + strings.Replace(c.key, "test", "live", 1)} {
		r := nobody.send("GET", documentsPath, "", "Authorization", authorization)
		if r.refused(401, "unauthorized"); r.header.Get("WWW-Authenticate") != "Bearer" || strings.Contains(r.body, c.key[8:]) {
			t.Errorf("%q got %v %s", authorization, r.header, r.body)
		}
	}
	nobody.send("GET", documentsPath, "", "Authorization", "bearer  "+c.key).is(200)
	for _, path := range []string{"/v1/none", documentsPath + "/", documentsPath + "/doc_none", documentsPath + "/%00", documentsPath + "/%ff/xml", "/v1/companies/x/series"} {
		c.get(path).refused(404, "not_found")
	}
	put := c.send("PUT", documentsPath, boleta())
	if put.refused(405, "method_not_allowed"); put.header.Get("Allow") != "GET, POST" {
		t.Errorf("Allow is %q", put.header.Get("Allow"))
	}
	c.get(c.issue(boleta()).Links.CDR).refused(409, "cdr_not_available")
	c.post("/v1/companies", company(demoRUC)).refused(409, "company_exists")

	ids := map[string]bool{"": true}
	for _, r := range []reply{
		c.postWithKey("id", documentsPath, boleta()), c.postWithKey("id", documentsPath, boleta()),
		c.send("HEAD", documentsPath, ""), nobody.get("/healthz"), nobody.get("/readyz"), nobody.get("/metrics"),
	} {
		if id := r.header.Get("Request-Id"); r.status > 201 || ids[id] {
			t.Errorf("got %d with the Request-Id %q", r.status, id)
		}
		ids[r.header.Get("Request-Id")] = true
	}
}

func testWhatCountsAsJSON(t *testing.T, c caller) {
	const preview = documentsPath + "/preview"
	for _, mediaType := range []string{"application/json", "Application/JSON; charset=utf-8", "application/x-www-form-urlencoded"} {
		c.send("POST", preview, "\ufeff"+boleta(), "Content-Type", mediaType).is(200)
	}
	for _, mediaType := range []string{"text/plain", "application/xml", "multipart/form-data; boundary=x", "application/jsonp", "json"} {
		c.send("POST", preview, boleta(), "Content-Type", mediaType).refused(415, "unsupported_media_type")
	}
	c.send("POST", preview, "\x1f\x8b", "Content-Encoding", "gzip").refused(415, "unsupported_media_type")
}

func testBodySize(t *testing.T, c caller) {
	padded := func(size int) string { return boleta() + strings.Repeat(" ", size-len(boleta())) }
	inChunks := func(body string) reply {
		request, _ := http.NewRequest("POST", c.url+documentsPath+"/preview", io.MultiReader(strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer "+c.key)
		return c.replyOf(httpClient.Do(request))
	}
	c.post(documentsPath, padded(bodyLimit)).is(201)
	inChunks(padded(bodyLimit)).is(200)
	c.post(documentsPath, padded(bodyLimit+1)).refused(413, "payload_too_large")
	inChunks(padded(bodyLimit+1)).refused(413, "payload_too_large")

	// One client waits before it sends anything, and another reads nothing until it has sent everything.
	c.answerOn(c.beginUpload("waits", 1<<40, "")).refused(413, "payload_too_large")
	c.answerOn(c.beginUpload("writes", 15*bodyLimit, padded(15*bodyLimit))).refused(413, "payload_too_large")
}

func testEveryProblemAtOnce(t *testing.T, c caller) {
	withLine := func(line string, more ...string) string {
		return object(more, `"type": "boleta"`, `"lines": [{"description": "Pan", "quantity": 1, `+line+`}]`)
	}
	for sale, pointers := range map[string]string{
		`{"type": "factura", "colour": "red", "issue_date": "02/01/2027", "currency": "soles", "series": "B001",
			"customer": {"id_type": "ruc", "id_number": "20000000002", "name": 7},
			"lines": [{"quantity": 0, "unit_price": 1}, {"description": "Pan", "quantity": 1, "unit_price": "1,50", "unit": "bolsa"}]}`: "/colour /issue_date /currency /series " +
			"/customer/id_number /customer/name /lines/0/description /lines/0/quantity /lines/1/unit_price /lines/1/unit",
		boleta(`"note": 5`, `"expected_total": 1`): "/note /expected_total",
		`{}`: "/type /lines",

		// An unreadable value draws no other problem.
		`[]`:                                   "",
		`{"type": "boleta", "lines": {}}`:      "/lines",
		`{"type": "boleta", "lines": ["Pan"]}`: "/lines/0",
		`{"type": "factura", "customer": "Ana", ` + aLine + `}`:           "/customer",
		boleta(`"company_id": 7`):                                         "/company_id",
		boleta(`"due_date": "2027-02-30"`):                                "/due_date",
		boleta(`"discount": {"percent": "10%"}`, `"expected_total": 1`):   "/discount/percent",
		boleta(`"discount": 10`, `"expected_total": 108`):                 "/discount",
		withLine(`"unit_value": "1,50"`, `"expected_total": 1.77`):        "/lines/0/unit_value",
		withLine(`"unit_value": 1e999`):                                   "/lines/0/unit_value",
		withLine(`"unit_value": 5, "isc": {"system": "01", "rate": "x"}`): "/lines/0/isc/rate",
	} {
		issuing := c.post(documentsPath, sale).invalidAt(strings.Split(pointers, " ")...)
		if previewing := c.post(documentsPath+"/preview", sale).refused(422, "validation_failed").Errors; !slices.Equal(previewing, issuing) {
			t.Errorf("a preview says %v, and issuing %v", previewing, issuing)
		}
	}
	if problems := c.post(documentsPath, saleOfLines("{}", 999)).refused(422, "validation_failed").Errors; len(problems) != 3*999 {
		t.Errorf("999 empty lines have %d problems", len(problems))
	}
	for sale, cause := range map[string]string{withLine(`"unit_price": "1,50"`): "comma", boleta(`"issue_date": "02/01/2027"`): "YYYY-MM-DD"} {
		if r := c.post(documentsPath, sale).is(422); !strings.Contains(r.body, cause) {
			t.Errorf("the cause is not named: %s", r.body)
		}
	}
}

func testUntidyInput(t *testing.T, c caller) {
	untidy := c.issue(`{"type": " Factura ", "series": "f001", "currency": "pen ", "external_id": null, "discount": null, "due_date": null,
		"customer": {"id_type": "RUC", "id_number": " 20000000001 ", "name": " CLIENTE DE PRUEBA S.A.C.\n", "email": null},
		"lines": [{"description": "Consultori\u0301a ", "quantity": "1.00000000004", "unit": "niu", "unit_price": 1.18e2, "unit_value": null}]}`)
	tidy := c.issue(factura())
	if !slices.Equal(untidy.Lines, tidy.Lines) || *untidy.Customer != *tidy.Customer || untidy.Totals != tidy.Totals || untidy.Series != tidy.Series {
		t.Errorf("got\n%+v\nand not\n%+v", untidy.Document, tidy.Document)
	}
}
