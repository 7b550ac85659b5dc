package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

func (in *install) testKeyScope(t *testing.T, owner caller) {
	standard := keyDialects[0]
	first := owner.postWithKey("scoped", documentsPath, boleta()).is(201)
	demoID := decode[view.Document](first).CompanyID
	created := owner.postWithKey("company", "/v1/companies", company(otherRUC)).is(201)
	owner.postWithKey("company", "/v1/companies", company(otherRUC)).replays(created, standard)

	owner.postWithKey("scoped", documentsPath, boleta()).replays(first, standard) // though it now lacks a company_id
	owner.newKey(property("company_id", demoID)).postWithKey("scoped", documentsPath, boleta()).replays(first, standard)
	for _, d := range keyDialects {
		neighbour := owner.newKey(property("company_id", decode[view.Company](created).ID), property("dialect", d.name))
		neighbour.postWithKey("scoped", documentsPath, boleta()).refusedAs(d.reused)
	}
	for _, flags := range [][]string{{"--account", "other"}, {"--env", "live"}} {
		stranger := caller{t, owner.url, in.createKey(flags...)}
		if stranger.postWithKey("scoped", "/v1/keys", "{}").is(201).replayed() {
			t.Errorf("%v shares the key", flags)
		}
	}
}

func TestReplayOutlivesVerdictRestartAndRotation(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s, standard := in.serve(), keyDialects[0]
		old := s.demo()
		first := old.postWithKey("sale", documentsPath, factura()).is(201)
		if document := decode[view.Document](first); old.reaches(document.ID, receipt.Accepted).Status == document.Status {
			t.Fatalf("the first answer was already %s", document.Status)
		}
		old.postWithKey("sale", documentsPath, factura()).replays(first, standard)

		s.Crash()
		old = in.serve().as(old.key)
		old.postWithKey("sale", documentsPath, factura()).replays(first, standard)

		oldID := decode[view.List[view.APIKey]](old.get("/v1/keys")).Data[0].ID
		rotated := old.newKey()
		rotated.send("DELETE", "/v1/keys/"+oldID, "").is(200)
		old.postWithKey("sale", documentsPath, factura()).refused(401, "unauthorized")
		rotated.postWithKey("sale", documentsPath, factura()).replays(first, standard)
		if all := rotated.documents(""); len(all) != 1 {
			t.Errorf("there are %d documents", len(all))
		}
	})
}

func TestKeyExpiresButExternalIDDoesNot(t *testing.T) {
	const ttl = 300 * time.Millisecond
	onBothEngines(t, func(t *testing.T, in *install) {
		c, sale := in.serve("--role", "api", "--idempotency-ttl", fmt.Sprint(ttl)).demo(), boleta(`"external_id": "venta-1"`)
		sent := time.Now()
		first := decode[view.Document](c.postWithKey("brief", documentsPath, sale).is(201))
		var retry reply
		eventually(t, "the key to expire, though it is replayed", func() bool {
			retry = c.postWithKey("brief", documentsPath, sale)
			return !retry.replayed()
		})
		if conflict := retry.refused(409, "external_id_conflict"); conflict.DocumentID != first.ID || time.Since(sent) < ttl-time.Millisecond {
			t.Errorf("after %v, the conflict is with %q", time.Since(sent), conflict.DocumentID)
		}
		c.postWithKey("brief", documentsPath, factura()).is(201)
		eventually(t, "the purge", func() bool { return valueOf[int](in, "SELECT count(*) FROM responses") == 0 })
	})
}
