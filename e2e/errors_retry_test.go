package e2e

import (
	"net/url"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/view"
)

func TestRateLimit(t *testing.T) {
	in := newInstall(t)
	readOnly, live, stranger := in.createKey("--read-only"), in.createKey("--env", "live"), in.createKey("--account", "other")
	s := in.serve("--role", "api", "--rate-limit", "1")
	c := s.as(in.createKey())

	// The account's keys share one allowance, which is checked before their rights and after they are known.
	var limited reply
	eventually(t, "a read-only key to be limited by another's request", func() bool {
		c.get("/v1/keys")
		limited = s.as(readOnly).post(documentsPath, boleta())
		return limited.status != 403
	})
	if limited.refused(429, "rate_limited"); limited.header.Get("Retry-After") != "1" {
		t.Errorf("Retry-After is %q", limited.header.Get("Retry-After"))
	}
	s.as("uv_test_unknown").get("/v1/keys").refused(401, "unauthorized")
	s.as(live).get("/v1/keys").is(200)
	s.as(stranger).get("/v1/keys").is(200)
	c.get("/healthz").is(200)

	var retry reply
	eventually(t, "the allowance to return", func() bool {
		retry = c.postWithKey("limited", "/v1/keys", "{}")
		return retry.status != 429
	})
	if retry.is(201).replayed() {
		t.Error("a limited request took effect")
	}
}

// The stored answer is the last thing written, so its failure must undo the number and the document.
func TestFailureLeavesNothingAndIsSafeToRetry(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c, sale := in.serve("--role", "api").demo(), factura(`"external_id": "venta-1"`)
		spoil, mend := `ALTER TABLE responses ADD CONSTRAINT spoilt CHECK (false)`, `ALTER TABLE responses DROP CONSTRAINT spoilt`
		if in.databaseURL == "" {
			spoil, mend = `CREATE TRIGGER spoilt BEFORE INSERT ON responses BEGIN SELECT RAISE(ABORT, 'spoilt'); END`, `DROP TRIGGER spoilt`
		}
		in.execSQL(spoil)
		if failure := c.postWithKey("sale", documentsPath, sale).refused(500, "internal_error"); strings.Contains(failure.Detail, "spoilt") {
			t.Errorf("the cause reached the caller: %s", failure.Detail)
		}
		in.execSQL(mend)
		c.postWithKey("sale", documentsPath, sale).is(201)
		c.numberedTo("F001", 1)
	})
}

func TestDatabaseUnavailableIsSafeToRetry(t *testing.T) {
	in := newPostgresInstall(t)
	c := in.serve("--role", "api").demo()
	address, _ := url.Parse(in.databaseURL)
	name := address.Path[1:]
	address.Path = "postgres"
	cluster := &install{t: t, databaseURL: address.String()}
	cluster.execSQL("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
	cluster.execSQL("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '" + name + "'")
	c.postWithKey("sale", documentsPath, factura()).refused(503, "database_unavailable")
	cluster.execSQL("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true")
	var retry reply
	eventually(t, "the database", func() bool {
		retry = c.postWithKey("sale", documentsPath, factura())
		return retry.status != 503
	})
	if number := decode[view.Document](retry.is(201)).Number; number != 1 {
		t.Errorf("the retry got number %d", number)
	}
}
