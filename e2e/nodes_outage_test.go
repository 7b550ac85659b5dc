package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/unavez/unavez/e2e/process"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/view"
)

// checkOutage takes the database away from a node that has more requests than connections, and gives it back.
func checkOutage(t *testing.T, node *server, takeAway, giveBack func()) {
	c := node.demo()
	before := c.postWithKey("before", "/v1/documents", factura()).is(http.StatusCreated)
	takeAway()
	for _, wave := range []string{"first", "later"} {
		started := time.Now()
		answers := []<-chan reply{
			inBackground(func() reply { return c.get("/v1/documents") }),
			inBackground(func() reply { return c.get("/readyz") }),
		}
		for i := range 40 {
			answers = append(answers, inBackground(func() reply { return c.postWithKey(fmt.Sprint(i), "/v1/documents", factura()) }))
		}
		for _, answer := range answers {
			(<-answer).refused(http.StatusServiceUnavailable, fault.DatabaseUnavailable)
		}
		t.Logf("the %s requests were all refused in %v", wave, time.Since(started))
	}
	c.get("/healthz").is(http.StatusOK)

	giveBack()
	started := time.Now()
	after := decode[view.Document](c.retry("0", "/v1/documents", factura()).is(http.StatusCreated))
	t.Logf("the node issued again after %v", time.Since(started))
	if again := c.retry("before", "/v1/documents", factura()); after.Number != 2 || again.body != before.body {
		t.Errorf("the next number is %d, and the replay is %s", after.Number, again.body)
	}
}

func TestNodeOutlivesAStoppedDatabase(t *testing.T) {
	t.Parallel()
	database := startCluster(t)
	checkOutage(t, database.install().serve(), func() { database.Stop(process.FastShutdown) }, func() { database.must(database.Start()) })
}

func TestNodeOutlivesASilentDatabase(t *testing.T) {
	t.Parallel()
	in, proxy := newPostgresInstall(t).behindProxy()
	node := in.serve()
	checkOutage(t, node, func() { proxy.silent.Store(true) }, func() {
		// This cause is given only to requests that did not wait for their own time-out.
		if !strings.Contains(node.log(), "PostgreSQL is away") {
			t.Error("the node never noticed the silence")
		}
		proxy.silent.Store(false)
	})
}

func TestRetryFindsOutWhetherACutCommitTookEffect(t *testing.T) {
	in, proxy := newPostgresInstall(t).behindProxy()
	c := in.serve("--role", "api").demo()
	for i, side := range []cut{cutBefore, cutAfter} {
		var done atomic.Bool
		proxy.onCommit(func(storesAnswer bool) cut {
			if storesAnswer && !done.Swap(true) {
				return side
			}
			return noCut
		})
		c.postWithKey(fmt.Sprint(i), "/v1/documents", factura()).refused(http.StatusServiceUnavailable, fault.DatabaseUnavailable)
		again := c.retry(fmt.Sprint(i), "/v1/documents", factura()).is(http.StatusCreated)
		if number := decode[view.Document](again).Number; number != int64(i+1) || again.replayed() != (side == cutAfter) {
			t.Errorf("after cut %d, the retry got number %d and replayed is %v", side, number, again.replayed())
		}
	}
}

// The node stops with its statements sent and its COMMIT not, where no time-out of PostgreSQL's runs.
func TestNodesTakeOverTheLocksOfOneThatFrozeMidCommit(t *testing.T) {
	t.Parallel()
	in := newPostgresInstall(t)
	proxied, proxy := in.behindProxy()
	frozen := proxied.serve("--role", "api")
	c := frozen.demo()
	other := in.serve("--role", "api").as(c.key)
	held, release := proxy.holdAnswer()
	defer release()
	first := inBackground(func() reply { return c.postWithKey("sale", "/v1/documents", factura()) })
	<-held
	sendSignal(t, frozen.Process.Process, syscall.SIGSTOP)

	started := time.Now()
	answer := other.retry("sale", "/v1/documents", factura()).is(http.StatusCreated)
	t.Logf("the other node issued after %v", time.Since(started))
	release()
	sendSignal(t, frozen.Process.Process, syscall.SIGCONT)
	(<-first).refused(http.StatusServiceUnavailable, fault.DatabaseUnavailable)
	again := c.retry("sale", "/v1/documents", factura())
	if documents := other.documents(""); again.body != answer.body || len(documents) != 1 || documents[0].Number != 1 {
		t.Errorf("there are %d documents, and the thawed node answers %s", len(documents), again.body)
	}
}

func TestNodesStartThoughOneFrozeWithTheMigrationLock(t *testing.T) {
	t.Parallel()
	in := newPostgresInstall(t)
	awaitLock := func(granted bool) {
		eventually(t, "the migration lock", func() bool {
			return valueOf[bool](in, fmt.Sprintf(`SELECT count(*) > 0 FROM pg_locks JOIN pg_database ON oid = database
				WHERE datname = current_database() AND locktype = 'advisory' AND granted = %v`, granted))
		})
	}
	// Holding the lock first leaves time to freeze a node that has asked for it.
	holder := in.connect()
	defer holder.Close()
	if _, err := holder.Exec(`SELECT pg_advisory_lock(x'756e6176657a'::bigint)`); err != nil {
		t.Fatal(err)
	}
	frozen := in.serveCommand()
	if err := frozen.Start(); err != nil {
		t.Fatal(err)
	}
	defer frozen.Wait()
	defer frozen.Process.Kill()
	awaitLock(false)
	sendSignal(t, frozen.Process, syscall.SIGSTOP)
	holder.Close()
	awaitLock(true)
	in.serve().demo().issue(factura())
}

func sendSignal(t *testing.T, p *os.Process, signal syscall.Signal) {
	t.Helper()
	if err := p.Signal(signal); err != nil {
		t.Fatal(err)
	}
}
