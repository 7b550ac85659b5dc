package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// serveHooks starts a node whose webhooks may reach this machine.
func (in *install) serveHooks(flags ...string) *server {
	in.t.Helper()
	return in.serve(append(flags, "--allow-private", "127.0.0.1/32")...)
}

// listener is a webhook together with the endpoint behind it.
type listener struct {
	view.Webhook
	owner caller
	heard chan hookCall
}

type hookCall struct {
	header http.Header
	body   []byte
	view.Event[view.Document]
}

// listen creates a webhook with any further properties. Its endpoint answers 200 unless answer is given.
func (c caller) listen(answer http.HandlerFunc, more ...string) *listener {
	c.t.Helper()
	l := &listener{owner: c, heard: make(chan hookCall, 10_000)}
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails its signature
		l.heard <- hookCall{header: r.Header, body: body}
		if answer != nil {
			answer(w, r)
		}
	}))
	c.t.Cleanup(func() {
		endpoint.Listener.Close()
		endpoint.CloseClientConnections()
		endpoint.Close()
	})
	l.Webhook = decode[view.Webhook](c.post("/v1/webhooks", object(more, property("url", endpoint.URL))).is(http.StatusCreated))
	return l
}

func (l *listener) path() string { return "/v1/webhooks/" + l.ID }

// next waits for a call, which the official library must verify with the listener's secret.
func (l *listener) next() (call hookCall) {
	t := l.owner.t
	t.Helper()
	select {
	case call = <-l.heard:
	case <-time.After(30 * time.Second):
		t.Fatalf("the endpoint heard nothing: %s", l.owner.get(l.path()+"/deliveries").body)
	}
	if err := json.Unmarshal(call.body, &call.Event); err != nil || !call.signedWith(t, l.Secret) || call.header.Get("webhook-id") != call.ID {
		t.Fatalf("the call is not a signed event (%v): %v %s", err, call.header, call.body)
	}
	return call
}

func (c hookCall) signedWith(t *testing.T, secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		t.Fatal(err)
	}
	return verifier.Verify(c.body, c.header) == nil
}

// deliveries returns the newest hundred that a query such as "status=failed" finds.
func (l *listener) deliveries(query string) []view.WebhookDelivery {
	l.owner.t.Helper()
	return decode[view.List[view.WebhookDelivery]](l.owner.get(l.path() + "/deliveries?limit=100&" + query).is(http.StatusOK)).Data
}

// drained waits until nothing is pending, and returns the log.
func (l *listener) drained() []view.WebhookDelivery {
	l.owner.t.Helper()
	eventually(l.owner.t, "the webhook's deliveries", func() bool { return len(l.deliveries("status="+string(store.NoticePending))) == 0 })
	return l.deliveries("")
}

func (c caller) feed(query string) view.Feed[view.Document] {
	c.t.Helper()
	return decode[view.Feed[view.Document]](c.get("/v1/events?" + query).is(http.StatusOK))
}
