package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
)

func TestCopyToPostgresKeepsEverythingAndRetiresTheFolder(t *testing.T) {
	t.Parallel()
	target, second := newPostgresInstall(t), newPostgresInstall(t)
	source := newInstall(t)
	s := source.serve("--summary-interval", "10ms")
	c := s.demo()
	first := c.postWithKey("first", "/v1/documents", factura()).is(http.StatusCreated)
	cancelled := c.issue(boleta())
	c.post("/v1/documents/"+cancelled.ID+"/cancel", `{"reason": "Error en la venta"}`).is(http.StatusAccepted)
	c.reaches(cancelled.ID, receipt.Cancelled)
	c.moveSeries(cancelled.CompanyID, "boleta", "B001", 70).is(http.StatusCreated)
	readOnly, revoked := source.createKey("--read-only"), source.createKey()
	source.run("keys", "revoke", revoked)
	live, _ := s.openLiveShop()
	live.issue(factura())

	copyTo := func(in *install) []string { return []string{"copy-to-postgres", "--database", in.databaseURL} }
	source.fails("stop the server first", copyTo(target)...)
	source.mustDo(s.Stop())
	source.fails("--database", "copy-to-postgres")
	source.fails("not the one", append(copyTo(target), "--master-key", secret.NewMasterKey().Encode())...)
	second.createKey()
	source.fails("not empty", copyTo(second)...)
	source.run(copyTo(target)...)

	for table := range strings.SplitSeq(valueOf[string](source, `SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`), ",") {
		count := `SELECT count(*) FROM ` + table
		if had, has := valueOf[int](source, count), valueOf[int](target, count); had != has {
			t.Errorf("%s had %d rows and has %d", table, had, has)
		}
	}
	source.fails("was copied to PostgreSQL", "serve", "--listen", "127.0.0.1:0")
	source.fails("was copied to PostgreSQL", copyTo(second)...)

	target.masterKey = source.keyText()
	target.isSound()
	moved := target.serve()
	keepsItsSecrets(moved.as(c.key), first)
	moved.as(readOnly).post("/v1/documents", boleta()).is(http.StatusForbidden)
	moved.as(revoked).get("/v1/companies").is(http.StatusUnauthorized)
	sale := moved.as(c.key).issue(boleta())
	moved.as(c.key).reaches(sale.ID, receipt.Accepted)
	if next := moved.as(live.key).issue(factura()); sale.Number != 70 || next.Number != 2 {
		t.Errorf("went on with %s and %s", sale.Label(), next.Label())
	}
}

func TestCopyToPostgresThatFailsChangesNeither(t *testing.T) {
	target, source := newPostgresInstall(t), newInstall(t)
	s := source.serve()
	s.demo().issue(boleta())
	source.mustDo(s.Stop())
	source.execSQL(`UPDATE documents SET customer = char(0)`) // which PostgreSQL cannot hold
	source.fails("copying documents", "copy-to-postgres", "--database", target.databaseURL)
	source.execSQL(`UPDATE documents SET customer = NULL`)
	source.isSound()

	source.execSQL(`PRAGMA user_version = 2`) // as a crash just before PostgreSQL's commit leaves it
	source.fails("was interrupted", "serve", "--listen", "127.0.0.1:0")
	source.run("copy-to-postgres", "--database", target.databaseURL)
	target.isSound()
}
