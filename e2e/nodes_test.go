package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/view"
)

func TestNodesStartTogetherOnAnEmptyDatabase(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		nodes := in.serveTogether("all", "api", "all", "api", "worker", "worker")
		key := theDemoKey(t, nodes)
		for i, node := range nodes[:4] {
			// Naming no company works only if there is exactly one.
			if number := node.as(key).issue(factura()).Number; number != int64(i+1) {
				t.Errorf("node %d gave number %d", i, number)
			}
		}
		for _, worker := range nodes[4:] {
			worker.as("").get("/readyz").is(http.StatusOK)
			worker.as(key).post("/v1/documents", factura()).refused(http.StatusNotFound, fault.NotFound)
		}
		if keys := in.run("keys", "list"); strings.Count(keys, "key_") != 1 {
			t.Errorf("the keys are:\n%s", keys)
		}
		if repeats := valueOf[int](in, `SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`); repeats > 0 {
			t.Errorf("%d migrations ran again", repeats)
		}
	})
}

func TestNodesRacingOnEverySaleIssueItOnce(t *testing.T) {
	const sales, tills = 120, 6
	onBothEngines(t, func(t *testing.T, in *install) {
		nodes := in.serveTogether("all", "api", "api")
		key := theDemoKey(t, nodes)
		// Half of the sales race under one key, and half under a key for each node and one external_id.
		sharesKey := func(sale int) bool { return sale%2 == 0 }
		var replies [sales][3]reply
		var racing sync.WaitGroup
		for till := range tills {
			for n, node := range nodes {
				racing.Go(func() {
					for sale := till; sale < sales; sale += tills {
						name, body := fmt.Sprint(sale), factura()
						if !sharesKey(sale) {
							name, body = fmt.Sprint(sale, "-", n), factura(property("external_id", name))
						}
						replies[sale][n] = node.as(key).retry(name, "/v1/documents", body)
					}
				})
			}
		}
		racing.Wait()
		for sale, answers := range replies {
			winner := slices.IndexFunc(answers[:], func(r reply) bool { return r.status == http.StatusCreated })
			first := answers[max(winner, 0)].is(http.StatusCreated)
			for n, other := range answers {
				switch {
				case n == winner:
				case sharesKey(sale):
					if other.body != first.body || !other.replayed() && !first.replayed() {
						t.Errorf("sale %d got %s and then %s", sale, first.body, other.body)
					}
				case other.refused(http.StatusConflict, fault.ExternalIDConflict).DocumentID != decode[view.Document](first).ID:
					t.Errorf("sale %d got %s and then %s", sale, first.body, other.body)
				}
			}
		}
		documents := nodes[1].as(key).documents("")
		if checkNumbering(t, documents); len(documents) != sales {
			t.Errorf("%d sales have %d documents", sales, len(documents))
		}
	})
}

// A busy server frees SQLite's one lock only for moments.
func TestNodesOnOneFolderLetACommandWriteBetweenSales(t *testing.T) {
	in := newInstall(t)
	node := in.serve()
	_, stop := node.demo().keepSelling()
	started := time.Now()
	for range 10 {
		node.as(in.createKey()).get("/v1/companies").is(http.StatusOK)
	}
	t.Logf("each keys create took %v, beside %d sales", time.Since(started)/10, len(stop()))
}

func TestNodesSeeEachOthersRequestInProgress(t *testing.T) {
	in := newPostgresInstall(t)
	proxied, proxy := in.behindProxy()
	slow := proxied.serve("--role", "api").demo()
	other := in.serve("--role", "api").as(slow.key)
	held, release := proxy.holdAnswer()
	defer release()
	first := inBackground(func() reply { return slow.postWithKey("sale", "/v1/documents", factura()) })
	<-held
	for _, body := range []string{factura(), boleta(), "{"} {
		busy := other.postWithKey("sale", "/v1/documents", body)
		if busy.refused(http.StatusConflict, fault.KeyInProgress); busy.header.Get("Retry-After") == "" {
			t.Error("the refusal has no Retry-After")
		}
	}
	release()
	answer := (<-first).is(http.StatusCreated)
	if again := other.postWithKey("sale", "/v1/documents", factura()); !again.replayed() || again.body != answer.body {
		t.Errorf("the other node answered %s", again.body)
	}
	other.postWithKey("sale", "/v1/documents", boleta()).refused(http.StatusUnprocessableEntity, fault.KeyReused)
}

func TestNodesRefuseARevokedKeyWithinASecond(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		nodes := in.serveTogether("api", "api")
		owner := nodes[0].as(theDemoKey(t, nodes))
		key := decode[view.APIKey](owner.post("/v1/keys", "{}").is(http.StatusCreated))
		elsewhere := nodes[1].as(key.Key)
		elsewhere.get("/v1/companies").is(http.StatusOK)
		owner.send(http.MethodDelete, "/v1/keys/"+key.ID, "").is(http.StatusOK)
		// A busy machine can only make a request later, so this bound is safe to assert.
		limit := time.Now().Add(time.Second)
		eventually(t, "the revocation", func() bool {
			late, status := time.Now().After(limit), elsewhere.get("/v1/companies").status
			if late && status != http.StatusUnauthorized {
				t.Fatalf("a second after the revocation, the other node answers %d", status)
			}
			return status == http.StatusUnauthorized
		})
	})
}

func TestNodesSignWithACertificateUploadedElsewhere(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		nodes := in.serveTogether("api", "api")
		key := theDemoKey(t, nodes)
		uploader, signer := nodes[0].as(key), nodes[1].as(key)
		signer.issue(factura()) // so that it remembers the first certificate
		certificate, err := sign.SelfSigned(demoRUC, "CERTIFICADO RENOVADO", time.Now())
		if err != nil {
			t.Fatal(err)
		}
		uploader.post("/v1/credentials", object(nil, property("certificate", base64.StdEncoding.EncodeToString(certificate.Marshal())))).is(http.StatusCreated)
		_, used, err := sign.Verify([]byte(signer.get(signer.issue(factura()).Links.XML).is(http.StatusOK).body))
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(used.Subject.String(), "RENOVADO") {
			t.Errorf("the other node signed as %s", used.Subject)
		}
	})
}
