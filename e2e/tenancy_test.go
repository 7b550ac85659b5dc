package e2e

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// endpoint is one operation of the OpenAPI document.
type endpoint struct {
	method, path string
	parameters   []string
}

func (e endpoint) String() string { return e.method + " " + e.path }

func (e endpoint) changes() bool { return e.method != "GET" && e.path != documentsPath+"/preview" }

// describedEndpoints lists all that need an API key, so that a new one is tested without being named here.
func describedEndpoints(c caller) (all []endpoint) {
	c.t.Helper()
	description := decode[struct {
		Paths map[string]map[string]struct {
			Parameters []struct {
				Name string `json:"name"`
			} `json:"parameters"`
		} `json:"paths"`
	}](c.get("/openapi.json").is(200))
	for path, methods := range description.Paths {
		for method, operation := range methods {
			e := endpoint{method: strings.ToUpper(method), path: path}
			for _, parameter := range operation.Parameters {
				e.parameters = append(e.parameters, parameter.Name)
			}
			if strings.HasPrefix(path, "/v1/") {
				all = append(all, e)
			}
		}
	}
	if len(all) < 25 {
		c.t.Fatalf("only these are described: %v", all)
	}
	slices.SortFunc(all, func(a, b endpoint) int { return strings.Compare(a.String(), b.String()) })
	return all
}

// holdings are one company's objects of every kind.
type holdings struct {
	// ids has, for the segment before each parameter of a path, the object that goes there.
	ids map[string]string
	// bodies has a valid request for each change that needs one, by the last segment of its path.
	bodies map[string]string
}

func newHoldings(owner caller, hookURL string) holdings {
	idOf := func(r reply) string { return strings.Trim(string(decode[map[string]jsontext.Value](r)["id"]), `"`) }
	newest := func(path string) string {
		var items []map[string]jsontext.Value
		eventually(owner.t, path, func() bool {
			items = decode[view.List[map[string]jsontext.Value]](owner.get(path).is(200)).Data
			return len(items) > 0
		})
		return strings.Trim(string(items[0]["id"]), `"`)
	}
	companyID := newest("/v1/companies")
	named := property("company_id", companyID)
	webhookID := idOf(owner.post("/v1/webhooks", object(nil, property("url", hookURL), named)).is(201))
	document := owner.reaches(owner.issue(saleMailedTo("buyer@example.com")).ID, receipt.Accepted)
	owner.post(document.Links.Self+"/cancel", `{"reason": "Error en el pedido"}`).is(202)
	owner.reaches(document.ID, receipt.Cancelled)
	eventually(owner.t, "a delivery", func() bool {
		return strings.Contains(owner.get("/v1/webhooks/"+webhookID+"/deliveries").body, newest("/v1/events"))
	})
	return holdings{
		ids: map[string]string{
			"companies": companyID, "documents": document.ID, "webhooks": webhookID, "deliveries": newest("/v1/events"),
			"summaries": newest("/v1/summaries"), "keys": idOf(owner.post("/v1/keys", "{}").is(201)),
		},
		bodies: map[string]string{
			"documents": factura(named), "preview": factura(named), "keys": object(nil, named),
			"credentials": object(nil, named, `"sol_user": "INTRUSO1", "sol_password": "intruso"`),
			"webhooks":    object(nil, named, property("url", hookURL)),
			"cancel":      `{"reason": "Error en el pedido"}`, "settle": `{"status": "accepted", "reason": "Visto en SOL"}`,
			"series": `{"type": "factura", "series": "F001", "next_number": 900}`, "{id}": `{}`,
		},
	}
}

// ask sends an endpoint a request about the holdings, and reports whether it could name one of them.
func (h holdings) ask(c caller, e endpoint, key string) (r reply, named bool) {
	c.t.Helper()
	segments := strings.Split(e.path, "/")
	body, named := h.bodies[segments[len(segments)-1]]
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			if segments[i], named = h.ids[segments[i-1]], true; segments[i] == "" {
				c.t.Fatalf("%s needs an object in newHoldings", e)
			}
		}
	}
	path := strings.Join(segments, "/")
	if slices.Contains(e.parameters, "month") {
		path, named = fmt.Sprintf("%s?company_id=%s&month=%.7s", path, h.ids["companies"], limaToday()), true
	} else if e.method == "GET" {
		named = path != e.path
	}
	if e.method == "GET" {
		body = ""
	} else if body == "" {
		body = "{}"
	}
	return c.send(e.method, path, body, "Idempotency-Key", key), named
}

func (h holdings) shownIn(r reply) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(h.ids)), func(id string) bool { return strings.Contains(r.body, id) })
}

func TestNoEndpointCrossesTenants(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		silent := surely(net.Listen("tcp", "127.0.0.1:0")) // the mail need only be queued
		defer silent.Close()
		s := in.serve("--allow-private", "127.0.0.1/32", "--summary-interval", "10ms", "--mail-in-test", "--mail-from", "shop@example.com",
			"--smtp-host", "127.0.0.1", "--smtp-port", fmt.Sprint(silent.Addr().(*net.TCPAddr).Port))
		owner := s.demo()
		held, endpoints := newHoldings(owner, s.URL+"/healthz"), describedEndpoints(owner)
		neighbour := owner.newKey(property("company_id", owner.createCompany(otherRUC).ID))
		strangers := map[string]caller{"account": s.as(in.createKey("--account", "other")), "environment": s.as(in.createKey("--env", "live"))}
		for _, stranger := range strangers {
			stranger.createCompany(demoRUC)
		}
		strangers["company"] = neighbour
		reader := owner.newKey(`"read_only": true`)

		for _, e := range endpoints {
			t.Run(e.String(), func(t *testing.T) {
				r, _ := held.ask(s.as("").during(t), e, "nobody")
				r.refused(401, "unauthorized")
				for other, stranger := range strangers {
					forbidden := other == "company" && (strings.HasPrefix(e.path, "/v1/keys") || e.String() == "POST /v1/companies") ||
						other != "account" && e.path == "/v1/test/faults"
					testStranger(t, held, e, stranger.during(t), forbidden)
				}
				// The account's own keys do find the objects, so the refusals above were not for a wrong path.
				r, _ = held.ask(reader.during(t), e, "reader")
				if e.changes() {
					r.refused(403, "forbidden")
				} else {
					r.is(200)
				}
			})
		}
		// The deletions go last, since the other changes need what they delete.
		for _, e := range slices.Backward(endpoints) {
			if e.changes() {
				testOwnChange(t, held, e, owner)
			}
		}
	})
}

// testOwnChange shows that the strangers' request was a sound one, and that the change honours a key.
func testOwnChange(t *testing.T, held holdings, e endpoint, owner caller) {
	key := rand.Text()
	switch first, named := held.ask(owner, e, key); {
	case first.status < 300:
		again, _ := held.ask(owner, e, key)
		again.replays(first, keyDialects[0])
	case named && first.status != 409:
		t.Errorf("%s gives the owner %s", e, first.body)
	}
	malformed, _ := held.ask(owner, e, "two words")
	malformed.refused(400, "idempotency_key_invalid")
}

func testStranger(t *testing.T, held holdings, e endpoint, stranger caller, forbidden bool) {
	r, named := held.ask(stranger, e, rand.Text())
	switch {
	case forbidden:
		r.refused(403, "forbidden")
	case named:
		r.refused(404, "not_found")
	case e.method == "GET":
		r.is(200)
		for filter, id := range map[string]string{"company_id": held.ids["companies"], "document_id": held.ids["documents"]} {
			if slices.Contains(e.parameters, filter) && held.shownIn(stranger.get(e.path+"?"+filter+"="+id)) {
				t.Errorf("the filter %s shows another's objects", filter)
			}
		}
	}
	if held.shownIn(r) {
		t.Errorf("another's object is in %s", r.body)
	}
}
