package e2e

import (
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/view"
)

func TestAPIKeys(t *testing.T) {
	in := newInstall(t)
	s := in.serve("--role", "api")
	c := s.demo()
	created := decode[view.APIKey](c.post("/v1/keys", `{"dialect": " Alternate"}`).is(201))
	listed := c.get("/v1/keys").is(200)
	if keys := decode[view.List[view.APIKey]](listed).Data; len(keys) != 2 || keys[0].ID != created.ID || keys[0].Dialect != "alternate" ||
		strings.Contains(listed.body, created.Key) || !strings.HasSuffix(created.Key, keys[0].Hint) {
		t.Errorf("created %+v and listed %s", created, listed.body)
	}
	s.as(created.Key).get("/v1/companies").is(200)
	if revoked := decode[view.APIKey](c.send("DELETE", "/v1/keys/"+created.ID, "").is(200)); revoked.RevokedAt == nil {
		t.Error("the key shows no revocation")
	}
	s.as(created.Key).get("/v1/companies").refused(401, "unauthorized")

	// Neither a slip nor a property gives a wider key than was meant.
	c.post("/v1/keys", `{"company_id": " ", "readonly": true, "environment": "live", "dialect": "x"}`).invalidAt("/company_id", "/readonly", "/environment", "/dialect")
	if live := s.as(in.createKey("--env", "live")).newKey(); !strings.HasPrefix(live.key, "uv_live_") {
		t.Errorf("a live key made %.8s", live.key)
	}
	in.fails("No such company", "keys", "create", "--env", "live", "--company", c.issue(boleta()).CompanyID)
}
