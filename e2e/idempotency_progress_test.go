package e2e

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// holdWrites keeps every change to a company waiting until release is called, which must be within five seconds.
func (in *install) holdWrites(t *testing.T, companyID string) (release func()) {
	t.Helper()
	db, err := store.Open(t.Context(), in.data(), in.databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	held, released, ended := make(chan error), make(chan struct{}), make(chan error)
	go func() {
		ended <- db.Write(func(tx *store.Tx) error {
			_, err := tx.LockCompany(store.Scope{Tenant: store.TenantOf("default", store.Test)}, companyID)
			held <- err
			<-released
			return nil
		})
	}()
	release = sync.OnceFunc(func() {
		close(released)
		if err := cmp.Or(<-ended, db.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(release)
	if err := <-held; err != nil {
		t.Fatal(err)
	}
	return release
}

// While writes are held, one of two equal requests cannot finish, so the other's answer proves that it is running.
func (in *install) testKeyInProgress(t *testing.T, c caller, d keyDialect) {
	key, replies := rand.Text(), make(chan reply, 2)
	release := in.holdWrites(t, c.issue(boleta()).CompanyID)
	for range 2 {
		go func() { replies <- c.postWithKey(key, documentsPath, boleta()) }()
	}
	for _, busy := range []reply{<-replies, c.postWithKey(key, documentsPath, factura()), c.postWithKey(key, "/v1/keys", "{")} {
		if busy.refused(409, "idempotency_in_progress"); busy.header.Get("Retry-After") != "1" {
			t.Errorf("Retry-After is %q", busy.header.Get("Retry-After"))
		}
	}
	release()
	first := (<-replies).is(201)
	c.postWithKey(key, documentsPath, boleta()).replays(first, d)
}

func (in *install) testHangUp(t *testing.T, c caller) {
	before := c.issue(boleta())
	release := in.holdWrites(t, before.CompanyID)
	impatient, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	statuses := make(chan int, 2)
	for range 2 {
		request, _ := http.NewRequestWithContext(impatient, "POST", c.url+documentsPath, strings.NewReader(boleta()))
		request.Header = http.Header{"Authorization": {"Bearer " + c.key}, "Idempotency-Key": {"hung-up"}}
		go func() {
			status := 0
			if response, err := httpClient.Do(request); err == nil {
				status = response.StatusCode
				response.Body.Close()
			}
			statuses <- status
		}()
	}
	second := <-statuses
	hangUp()
	if first := <-statuses; first != 0 || second != 409 {
		t.Fatalf("the two requests got %d and %d", first, second)
	}
	c.postWithKey("hung-up", documentsPath, boleta()).refused(409, "idempotency_in_progress")
	release()
	var retry reply
	eventually(t, "the key to be free", func() bool {
		retry = c.postWithKey("hung-up", documentsPath, boleta())
		return retry.status != 409
	})
	if got := decode[view.Document](retry.is(201)); !retry.replayed() || got.Number != before.Number+1 {
		t.Errorf("the retry got number %d after %d, with %v", got.Number, before.Number, retry.header)
	}

	// A body that is cut short is no request, though what came of it is whole JSON.
	connection := c.beginUpload("cut-short", len(boleta())+1, boleta())
	connection.CloseWrite()
	c.answerOn(connection).refused(400, "json_invalid")
	if got := decode[view.Document](c.postWithKey("cut-short", documentsPath, boleta()+" ").is(201)); got.Number != before.Number+2 {
		t.Errorf("number %d follows %d", got.Number, before.Number+1)
	}
}
