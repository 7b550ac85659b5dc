package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/view"
)

// snapshot backs an installation up by its engine's own way. Each call of restore
// gives a new installation, as after the loss of the machine.
func (in *install) snapshot() (restore func() *install) {
	if in.databaseURL == "" {
		path := in.backUp()
		return func() *install {
			next := newInstall(in.t)
			next.run("restore", path, "--master-key", in.keyText())
			in.mustDo(os.WriteFile(next.keyFile(), in.readFile(in.keyFile()), 0o600))
			return next
		}
	}
	tool := func(name string, args ...string) {
		if output, err := exec.Command(testenv.Program(in.t, name), args...).CombinedOutput(); err != nil {
			in.t.Fatalf("%s: %v\n%s", name, err, output)
		}
	}
	path := filepath.Join(in.folder, "unavez.dump")
	tool("pg_dump", "--format=custom", "--file", path, in.databaseURL)
	return func() *install {
		next := newPostgresInstall(in.t)
		next.masterKey = in.masterKey
		tool("pg_restore", "--single-transaction", "--dbname", next.databaseURL, path)
		next.run("mark-restored")
		return next
	}
}

func TestWhatWasSentAfterTheBackupIsReconciled(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, in *install) {
		urls := simulator.URLsAt(in.simulate().URL)
		sending := []string{"--summary-interval", "10ms", "--sunat-live-url", urls.Bill, "--sunat-live-consult-url", urls.Consult,
			"--sunat-live-token-url", urls.Token, "--sunat-live-validity-url", urls.Validity}
		idle := in.serve("--role", "api")
		c, companyID := idle.openLiveShop(`"boleta_delivery": "summary"`)
		c.post("/v1/credentials", `{"client_id": "shop", "client_secret": "secret"}`).is(http.StatusCreated)
		unsettled := []view.Document{c.issue(factura()), c.issue(boleta())}
		restore := in.snapshot()

		c = in.serve(sending...).as(c.key)
		for _, document := range append(unsettled, c.issue(boleta())) {
			c.reaches(document.ID, receipt.Accepted)
		}
		cursor := decode[view.Feed[view.Event[view.Document]]](c.get("/v1/events").is(http.StatusOK)).NextCursor
		usedNames := valueOf[int](in, `SELECT max(number) FROM summaries`)

		restored := restore()
		c = restored.serve(sending...).as(c.key)
		c.post("/v1/documents", boleta()).refused(http.StatusConflict, fault.SeriesPaused)
		for _, document := range unsettled {
			c.reaches(document.ID, receipt.Accepted) // and not rejected as another system's
		}
		c.moveSeries(companyID, "factura", "F001", 2).is(http.StatusCreated)
		c.moveSeries(companyID, "boleta", "B001", 3).is(http.StatusCreated)
		c.reaches(c.issue(factura()).ID, receipt.Accepted)
		c.reaches(c.issue(boleta()).ID, receipt.Accepted)
		if first := valueOf[int](restored, `SELECT min(number) FROM summaries`); first <= usedNames {
			t.Errorf("summary %d was named again", first)
		}
		c.get("/v1/events?cursor=" + cursor).is(http.StatusUnprocessableEntity)
		restored.isSound()
	})
}

func TestReplyThatOutlivesARestore(t *testing.T) {
	in := newInstall(t)
	c := in.serve("--role", "api").demo()
	c.setFaults(`{"fault": "slow", "delay_ms": 1000, "count": 1}`)
	sale := c.issue(factura())
	path := in.backUp()
	worker := in.serve("--role", "worker")
	eventually(t, "the sending", func() bool { return valueOf[int](in, `SELECT count(*) FROM simulated_documents`) == 1 })
	in.run("restore", path)
	in.mustDo(worker.Stop()) // which waits for the reply
	in.isSound()
	in.serve()
	c.reaches(sale.ID, receipt.Accepted)
}

func TestRestoreKilledAtAnyMomentIsAllOrNothing(t *testing.T) {
	original := newInstall(t)
	s := original.serve("--role", "api")
	live, _ := s.openLiveShop()
	path := original.backUp()
	live.issue(factura())
	original.mustDo(s.Stop())
	started := time.Now()
	original.cloneFolder(t).run("restore", path)
	took := time.Since(started)

	const kills = 10
	var in *install
	for i := range time.Duration(kills) {
		in = original.cloneFolder(t)
		restoring := in.command("restore", path)
		in.mustDo(restoring.Start())
		time.Sleep(took * (i + 4) / (kills + 2))
		_ = restoring.Process.Kill() // it may have finished
		_ = restoring.Wait()
		state := valueOf[string](in, `SELECT (SELECT count(*) FROM documents) || ' sold, ' || count(pause) || ' paused' FROM series`)
		if state != "1 sold, 0 paused" && state != "0 sold, 2 paused" {
			t.Fatalf("kill %d left %s", i, state)
		}
		if said := in.run("restore", path); !strings.Contains(said, "moved past") {
			t.Errorf("after kill %d, restore said:\n%s", i, said)
		}
	}
	in.isSound()
}
