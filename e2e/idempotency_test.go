package e2e

import (
	"cmp"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/view"
)

const documentsPath = "/v1/documents"

// refusal is a status with its code.
type refusal struct {
	status int
	code   fault.Code
}

// keyDialect is one column of the table of dialects.
type keyDialect struct {
	name                     string
	validKeys, invalidKeys   []string
	missing, invalid, reused refusal
	// replayStatus is 0 where a replay keeps the first status.
	replayStatus int
}

var keyDialects = []keyDialect{{
	name:        "standard",
	validKeys:   []string{"a", "Az09._:-", strings.Repeat("s", 128)},
	invalidKeys: []string{"", `""`, `"open`, "two words", "año", "a/b", "a,b", strings.Repeat("s", 129)},
	missing:     refusal{400, "idempotency_key_required"}, invalid: refusal{400, "idempotency_key_invalid"},
	reused: refusal{422, "idempotency_key_reused"},
}, {
	name:        "alternate",
	validKeys:   []string{"b", "venta 1/2, ¿sí?", strings.Repeat("ñ", 64)},
	invalidKeys: []string{"", `""`, strings.Repeat("a", 65)},
	missing:     refusal{422, "idempotency_key_missing"}, invalid: refusal{422, "idempotency_key_invalid"},
	reused: refusal{409, "idempotency_conflict"}, replayStatus: 200,
}}

func (r reply) refusedAs(want refusal) {
	r.t.Helper()
	r.refused(want.status, want.code)
}

// replays ends the test unless the reply repeats a first answer, as a dialect would have it.
func (r reply) replays(first reply, d keyDialect) {
	r.t.Helper()
	r.is(cmp.Or(d.replayStatus, first.status))
	if _, marked := first.header["Idempotent-Replayed"]; marked || !r.replayed() || r.body != first.body {
		r.t.Fatalf("this is no replay:\n%v %s\nof\n%v %s", r.header, r.body, first.header, first.body)
	}
}

// during returns the same caller for a subtest.
func (c caller) during(t *testing.T) caller { return caller{t, c.url, c.key} }

// newKey calls with another API key of the same account, made with properties such as `"read_only": true`.
func (c caller) newKey(properties ...string) caller {
	c.t.Helper()
	return caller{c.t, c.url, decode[view.APIKey](c.post("/v1/keys", object(properties)).is(201)).Key}
}

func TestIdempotencyInBothDialects(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		owner := in.serve("--role", "api").demo()
		for _, d := range keyDialects {
			speaker := owner.newKey(property("dialect", d.name))
			for name, test := range map[string]func(*testing.T, caller, keyDialect){
				"keys": testKeySpellings, "reuse": testKeyReuse, "order of checks": testOrderOfChecks,
				"refusals leave nothing": testRefusalsLeaveNothing, "other changes": testOptionalKeys,
				"in progress": in.testKeyInProgress,
			} {
				t.Run(d.name+"/"+name, func(t *testing.T) { test(t, speaker.during(t), d) })
			}
		}
		t.Run("the dialects share one key space", func(t *testing.T) {
			standard := owner.during(t)
			alternate := standard.newKey(`"dialect": "alternate"`)
			first := alternate.postWithKey("shared", documentsPath, boleta()).is(201)
			standard.postWithKey("shared", documentsPath, boleta()).replays(first, keyDialects[0])
			standard.postWithKey("shared", documentsPath, factura()).refusedAs(keyDialects[0].reused)
		})
		t.Run("a hang-up", func(t *testing.T) { in.testHangUp(t, owner.during(t)) })
		t.Run("scope", func(t *testing.T) { in.testKeyScope(t, owner.during(t)) })
	})
}

func testKeySpellings(t *testing.T, c caller, d keyDialect) {
	for _, key := range d.validKeys {
		first := c.postWithKey(key, documentsPath, boleta()).is(201)
		c.postWithKey(key, documentsPath, boleta()).replays(first, d)
		c.postWithKey(`"`+key+`"`, documentsPath, boleta()).replays(first, d)
		if upper := c.postWithKey(strings.ToUpper(key), documentsPath, boleta()).is(201); upper.body == first.body {
			t.Errorf("%q is the same key in capitals", key)
		}
	}
	issued := c.issue(boleta())
	for _, path := range []string{documentsPath, documentsPath + "/" + issued.ID + "/cancel", "/v1/credentials"} {
		c.send("POST", path, "{}").refusedAs(d.missing)
		c.send("POST", path, "{}", "Idempotency-Key", "twice", "Idempotency-Key", "twice").refusedAs(d.invalid)
	}
	for _, key := range d.invalidKeys {
		c.postWithKey(key, documentsPath, boleta()).refusedAs(d.invalid)
		c.postWithKey(key, "/v1/keys", "{}").refusedAs(d.invalid)
		c.send("GET", issued.Links.Self, "", "Idempotency-Key", key).is(200)
	}
	for _, key := range []string{d.validKeys[0], "", "previewed", "previewed"} {
		if c.postWithKey(key, documentsPath+"/preview", factura()).is(200).replayed() {
			t.Errorf("a preview under %q was a replay", key)
		}
	}
}

func testKeyReuse(t *testing.T, c caller, d keyDialect) {
	key, sale := rand.Text(), boleta()
	first := c.postWithKey(key, documentsPath, sale).is(201)
	for _, other := range []string{
		factura(), sale + "\n", "\ufeff" + sale, strings.Replace(sale, `: 1,`, `: 1.0,`, 1), "{" + aLine + `, "type": "boleta"}`, "{", "",
	} {
		c.postWithKey(key, documentsPath, other).refusedAs(d.reused)
	}
	c.postWithKey(key, "/v1/companies", sale).refusedAs(d.reused)
	c.send("PATCH", "/v1/companies/"+decode[view.Document](first).CompanyID, sale, "Idempotency-Key", key).refusedAs(d.reused)
	c.send("POST", documentsPath, sale, "Idempotency-Key", key, "Content-Type", "application/json").replays(first, d)
}

// Each request has every fault of the one before, less the one that was reported.
func testOrderOfChecks(t *testing.T, c caller, d keyDialect) {
	used, taken := rand.Text(), property("external_id", rand.Text())
	standing := decode[view.Document](c.postWithKey(used, documentsPath, boleta(taken)).is(201))
	replacing, huge := property("replaces_document_id", standing.ID), strings.Repeat("{", 2<<20+1)

	caller{t, c.url, "uv_test_unknown"}.send("POST", documentsPath, huge).refused(401, "unauthorized")
	c.newKey(`"read_only": true`).send("POST", documentsPath, huge).refused(403, "forbidden")
	c.send("POST", documentsPath, huge).refused(413, "payload_too_large")
	c.send("POST", documentsPath, "{", "Content-Type", "text/plain").refused(415, "unsupported_media_type")
	c.send("POST", documentsPath, "{").refusedAs(d.missing)
	c.postWithKey(used, documentsPath, "{").refusedAs(d.reused)
	c.post(documentsPath, boleta(taken, replacing, `"currency": "X"`, `"x": 1`)+"}").refused(400, "json_invalid")
	c.post(documentsPath, boleta(taken, replacing, `"currency": "X"`, `"x": 1`)).refused(409, "external_id_conflict")
	c.post(documentsPath, boleta(replacing, `"currency": "X"`, `"x": 1`)).refused(422, "validation_failed")
	c.post(documentsPath, boleta(replacing, `"x": 1`)).refused(422, "validation_failed")
	c.post(documentsPath, boleta(replacing)).refused(409, "document_not_replaceable")

	// A stored answer is no way round the first checks.
	caller{t, c.url, ""}.postWithKey(used, documentsPath, boleta(taken)).refused(401, "unauthorized")
	c.newKey(`"read_only": true`).postWithKey(used, documentsPath, boleta(taken)).refused(403, "forbidden")
}

func testRefusalsLeaveNothing(t *testing.T, c caller, d keyDialect) {
	key, taken, mine := rand.Text(), property("external_id", rand.Text()), property("external_id", rand.Text())
	before := c.issue(boleta(taken))
	for _, wrong := range []struct {
		status int
		sale   string
	}{
		{400, "{"}, {404, boleta(mine, `"company_id": "com_none"`)}, {409, boleta(taken)},
		{409, boleta(mine, property("replaces_document_id", before.ID))}, {422, boleta(mine, `"expected_total": 1`)},
	} {
		for range 2 {
			if c.postWithKey(key, documentsPath, wrong.sale).is(wrong.status).replayed() {
				t.Errorf("a %d was stored", wrong.status)
			}
		}
	}
	first := c.postWithKey(key, documentsPath, boleta(mine)).is(201)
	if number := decode[view.Document](first).Number; number != before.Number+1 {
		t.Errorf("number %d follows %d", number, before.Number)
	}
	c.postWithKey(key, documentsPath, boleta(mine)).replays(first, d)
}

func testOptionalKeys(t *testing.T, c caller, d keyDialect) {
	companyPath := "/v1/companies/" + c.issue(boleta()).CompanyID
	doomed := decode[view.APIKey](c.send("POST", "/v1/keys", "{}").is(201))
	if again := decode[view.APIKey](c.send("POST", "/v1/keys", "{}").is(201)); again.ID == doomed.ID {
		t.Error("two requests with no Idempotency-Key made one API key")
	}
	for _, change := range []struct {
		method, path, body string
		status             int
	}{
		{"POST", "/v1/keys", `{"read_only": true}`, 201},
		{"DELETE", "/v1/keys/" + doomed.ID, "", 200},
		{"PATCH", companyPath, `{"trade_name": "Otra"}`, 200},
		{"POST", companyPath + "/series", `{"type": "factura", "series": "F777", "next_number": 5}`, 201},
		{"POST", "/v1/credentials", `{"sol_user": "MODDATOS", "sol_password": "moddatos"}`, 201},
		{"POST", "/v1/test/faults", `{}`, 200},
	} {
		key := rand.Text()
		first := c.send(change.method, change.path, change.body, "Idempotency-Key", key).is(change.status)
		c.send(change.method, change.path, change.body, "Idempotency-Key", key).replays(first, d)
		c.send(change.method, change.path, change.body+" ", "Idempotency-Key", key).refusedAs(d.reused)
	}
}
