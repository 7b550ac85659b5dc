package e2e

import (
	"crypto/rand"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/api"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

var httpClient = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// caller is a program that talks to one node with one API key.
type caller struct {
	t        *testing.T
	url, key string
}

func (s *server) as(key string) caller { return caller{s.t, s.URL, key} }

// demo calls with the key that the first start printed, which sees the demo company.
func (s *server) demo() caller {
	s.t.Helper()
	key := regexp.MustCompile(`uv_test_\w+`).FindString(s.Printed)
	if key == "" {
		s.t.Fatalf("this start printed no key:\n%s", s.Printed)
	}
	return s.as(key)
}

// reply is a whole response. Its status is 0 if none came.
type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

// send makes one request with headers as name, value pairs. It is safe in any goroutine.
func (c caller) send(method, path, body string, headers ...string) reply {
	request, err := http.NewRequest(method, c.url+path, strings.NewReader(body))
	if err != nil {
		return reply{t: c.t, body: err.Error()}
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	return c.replyOf(httpClient.Do(request))
}

func (c caller) replyOf(response *http.Response, err error) reply {
	if err != nil {
		return reply{t: c.t, body: err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{t: c.t, body: err.Error()}
	}
	return reply{c.t, response.StatusCode, response.Header, string(text)}
}

func (c caller) get(path string) reply { return c.send(http.MethodGet, path, "") }

// post sends a change under a fresh Idempotency-Key.
func (c caller) post(path, body string) reply { return c.postWithKey(rand.Text(), path, body) }

func (c caller) postWithKey(key, path, body string) reply {
	return c.send(http.MethodPost, path, body, "Idempotency-Key", key)
}

// issue posts a sale that must be issued.
func (c caller) issue(sale string) view.Document {
	c.t.Helper()
	return decode[view.Document](c.post("/v1/documents", sale).is(http.StatusCreated))
}

// reaches waits for a document's verdict, which must be the given status.
func (c caller) reaches(id string, status receipt.Status) view.Document {
	c.t.Helper()
	document := decode[view.Document](c.get("/v1/documents/" + id + "?wait=30").is(http.StatusOK))
	if document.Status != status {
		c.t.Fatalf("%s is %s and not %s; attempts: %.3000s", document.Label(), document.Status, status, c.get("/v1/documents/"+id+"/attempts").body)
	}
	return document
}

// documents lists every page of a query such as "status=pending", which may be empty.
func (c caller) documents(query string) (all []view.Document) {
	c.t.Helper()
	for cursor := ""; ; {
		page := decode[view.List[view.Document]](c.get("/v1/documents?limit=100&" + query + cursor).is(http.StatusOK))
		all = append(all, page.Data...)
		if page.NextCursor == nil {
			return all
		}
		cursor = "&cursor=" + *page.NextCursor
	}
}

// createCompany adds a company with a RUC, and any further properties such as `"tax_regime": "restaurant"`.
func (c caller) createCompany(ruc string, more ...string) view.Company {
	c.t.Helper()
	return decode[view.Company](c.post("/v1/companies", company(ruc, more...)).is(http.StatusCreated))
}

// setFaults tells the built-in simulator how to misbehave.
func (c caller) setFaults(faults string) {
	c.t.Helper()
	c.post("/v1/test/faults", faults).is(http.StatusOK)
}

// is ends the test unless the reply has a status.
func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("got %d and not %d: %.2000s", r.status, status, r.body)
	}
	return r
}

// refused ends the test unless the reply is a problem with a status and a code.
func (r reply) refused(status int, code fault.Code) api.Error {
	r.t.Helper()
	problem := decode[api.Error](r.is(status))
	if problem.Code != code || problem.Status != status || problem.Title == "" || problem.Detail == "" ||
		r.header.Get("Content-Type") != "application/problem+json" || r.header.Get("Request-Id") == "" {
		r.t.Fatalf("got no whole %s: %v %.2000s", code, r.header, r.body)
	}
	return problem
}

func (r reply) replayed() bool { return r.header.Get("Idempotent-Replayed") == "true" }

func decode[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		r.t.Fatalf("%v in %.2000s", err, r.body)
	}
	return value
}
