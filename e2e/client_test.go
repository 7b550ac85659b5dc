package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/client"
	"github.com/unavez/unavez/internal/api"
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

func goClient(t *testing.T, url, key string) *client.Client {
	c, err := client.New(url, key)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func coffee(externalID string) client.Sale {
	return client.Sale{Type: client.Boleta, ExternalID: externalID, Lines: []client.SaleLine{{Description: "Café", Quantity: "2", UnitPrice: "7.50"}}}
}

func TestClientIssuesOnceInEitherDialect(t *testing.T) {
	for _, dialect := range []string{"standard", "alternate"} {
		t.Run(dialect, func(t *testing.T) {
			t.Parallel()
			node := newInstall(t).serve()
			lossy, _ := losingFirstReply(t, node.URL)
			c, ctx := goClient(t, lossy, node.createKey("--dialect", dialect)), t.Context()
			first := sure(c.Issue(ctx, coffee("a/b c&d")))(t)
			if !first.Replayed || first.Label() != "B001-1" || first.Totals.Payable != "15.00" {
				t.Errorf("got %+v", first)
			}
			if _, err := c.Issue(ctx, coffee("other"), client.WithKey(first.Key)); !errors.Is(err, client.KeyReused) {
				t.Errorf("another sale under the key gave %v", err)
			}
			_, err := c.Issue(ctx, coffee("a/b c&d"))
			if refusal, _ := errors.AsType[*client.Error](err); !errors.Is(err, client.ExternalIDConflict) || refusal.DocumentID != first.ID {
				t.Errorf("the sale under another key gave %v", err)
			}
			if sure(c.Find(ctx, "", "a/b c&d"))(t).ID != first.ID || sure(c.Find(ctx, "", "other"))(t) != nil {
				t.Error("Find is wrong")
			}
		})
	}
}

func TestClientFollowsADocumentToItsEnd(t *testing.T) {
	t.Parallel()
	shop := newInstall(t).serve("--summary-interval", "10ms", "--allow-private", "127.0.0.1/32").demo()
	c, ctx := goClient(t, shop.url, shop.key), t.Context()
	secret, heard := make(chan string, 1), make(chan *client.Event, 8)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		right := <-secret
		secret <- right
		var body bytes.Buffer
		_, _ = body.ReadFrom(r.Body)
		verify := func(body string) (*client.Event, error) {
			request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
			request.Header = r.Header
			return client.VerifyWebhook(request, right)
		}
		event, err := verify(body.String())
		if _, forged := verify(strings.Replace(body.String(), "15.00", "16.00", 1)); err != nil || forged == nil {
			t.Errorf("the delivery gave %v, and an altered one %v", err, forged)
		}
		heard <- event
	}))
	defer receiver.Close()
	secret <- decode[view.Webhook](shop.post("/v1/webhooks", `{"events": ["document.accepted"], "url": "`+receiver.URL+`"}`).is(http.StatusCreated)).Secret

	_, err := c.Preview(ctx, client.Sale{Type: client.Boleta})
	if refusal, _ := errors.AsType[*client.Error](err); refusal == nil || refusal.Problems[0].Pointer != "/lines" {
		t.Errorf("an empty sale gave %v", err)
	}
	preview, issued := sure(c.Preview(ctx, coffee("")))(t), sure(c.Issue(ctx, coffee("")))(t)
	if accepted := sure(c.Wait(ctx, issued.ID))(t); accepted.Status != client.Accepted || accepted.Totals != preview.Totals || issued.Replayed {
		t.Fatalf("got %s", accepted.JSON)
	}
	select {
	case event := <-heard:
		if event == nil || event.Type != client.DocumentAccepted || event.Document.ID != issued.ID {
			t.Errorf("heard %+v", event)
		}
	case <-time.After(time.Minute):
		t.Fatal("no webhook came")
	}
	cursor := ""
	feed := func() (types []client.EventType) {
		for batch, err := range c.Events(ctx, cursor) {
			for _, event := range sure(batch, err)(t).Events {
				types = append(types, event.Type)
			}
			cursor = batch.Cursor
		}
		return types
	}
	before := feed()
	sure(c.Cancel(ctx, issued.ID, "Error de digitación"))(t)
	if cancelled := sure(c.Wait(ctx, issued.ID))(t); cancelled.Status != client.Cancelled {
		t.Fatalf("got %s", cancelled.JSON)
	}
	if got := fmt.Sprint(before, feed(), feed()); got != "[document.accepted] [document.cancelled] []" {
		t.Errorf("the feed gave %s", got)
	}
	for start, file := range map[string]*client.File{
		demoRUC + "-03-B001-1.xml <":         sure(c.XML(ctx, issued.ID))(t),
		demoRUC + "-03-B001-1.pdf %PDF":      sure(c.PDF(ctx, issued.ID, client.Ticket80))(t),
		"R-" + demoRUC + "-03-B001-1.zip PK": sure(c.CDR(ctx, issued.ID))(t),
		"R-" + demoRUC + "-RC-":              sure(c.CancellationCDR(ctx, issued.ID))(t),
	} {
		if !strings.HasPrefix(file.Name+" "+string(file.Content), start) {
			t.Errorf("wanted %s and got %s", start, file.Name)
		}
	}
}

func TestClientPagesThroughLists(t *testing.T) {
	t.Parallel()
	shop := newInstall(t).serve("--role", "api").demo()
	c, ctx := goClient(t, shop.url, shop.key), t.Context()
	const count = 105
	today := client.Date(shop.issue(factura()).IssueDate)
	for range count {
		sure(c.Issue(ctx, coffee("")))(t)
	}
	filter, next := client.Filter{Type: client.Boleta, Series: "B001", Status: client.Pending, Attention: "false", From: today}, int64(count)
	for company, err := range c.Companies(ctx) {
		filter.CompanyID = sure(company, err)(t).ID
	}
	for document, err := range c.Documents(ctx, filter) {
		if sure(document, err)(t).Number != next || document.CompanyID != filter.CompanyID {
			t.Fatalf("got %s in place of number %d", document.Label(), next)
		}
		next--
	}
	if next != 0 {
		t.Errorf("the list stopped %d short", next)
	}
}

func TestClientTypesHaveEveryFieldOfTheServers(t *testing.T) {
	for server, ours := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[receipt.Sale]():                reflect.TypeFor[client.Sale](),
		reflect.TypeFor[view.Document]():               reflect.TypeFor[client.Document](),
		reflect.TypeFor[receipt.Document]():            reflect.TypeFor[client.Content](),
		reflect.TypeFor[view.Company]():                reflect.TypeFor[client.Company](),
		reflect.TypeFor[view.Event[json.RawMessage]](): reflect.TypeFor[client.Event](),
		reflect.TypeFor[api.Error]():                   reflect.TypeFor[client.Error](),
	} {
		if diff := cmp.Diff(jsonPaths("", server), jsonPaths("", ours)); diff != "" {
			t.Errorf("%v differs (-server +client):\n%s", ours, diff)
		}
	}
}

// jsonPaths lists every value in a type's JSON with its kind.
func jsonPaths(path string, t reflect.Type) (paths []string) {
	switch {
	case t == reflect.TypeFor[decimal.Decimal](), t == reflect.TypeFor[decimal.Money](), t == reflect.TypeFor[client.Decimal]():
		return []string{path + " decimal"}
	case t.Kind() == reflect.Pointer:
		return jsonPaths(path, t.Elem())
	case t.Kind() == reflect.Slice:
		return jsonPaths(path+"[]", t.Elem())
	case t.Kind() != reflect.Struct || t == reflect.TypeFor[time.Time]():
		return []string{path + " " + t.Kind().String()}
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			paths = append(paths, jsonPaths(path+"/"+name, field.Type)...)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestClientImportsNothingOfTheServer(t *testing.T) {
	got := outputOf(t, exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "../client"))
	if got != "github.com/standard-webhooks/standard-webhooks/libraries/go\ngithub.com/unavez/unavez/client\n" {
		t.Errorf("the client is made of:\n%s", got)
	}
}
