package e2e

import (
	"crypto/rand"
	"net/http"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

func TestNodesWaitForAVerdictStoredElsewhere(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve("--role", "api").demo()
		document := c.issue(factura())
		// With no worker the wait runs out, which shows that an api node sends nothing.
		if early := decode[view.Document](c.get(document.Links.Self + "?wait=1").is(http.StatusOK)); early.Status != receipt.Pending {
			t.Fatalf("with no worker the document is %s", early.Status)
		}
		waiting := inBackground(func() reply { return c.get(document.Links.Self + "?wait=30") })
		in.serve("--role", "worker")
		if late := decode[view.Document]((<-waiting).is(http.StatusOK)); late.Status != receipt.Accepted {
			t.Errorf("the wait ended with %s", late.Status)
		}
	})
}

func TestNodesLogInWithAPasswordUploadedElsewhere(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		nodes := in.serveTogether("api", "worker")
		c := nodes[0].as(theDemoKey(t, nodes))
		c.reaches(c.issue(factura()).ID, receipt.Accepted) // so that the worker remembers the first login
		c.post("/v1/credentials", `{"sol_user": "MODDATOS", "sol_password": "mistyped"}`).is(http.StatusCreated)
		held := c.drawsAttention(c.issue(factura()).ID, receipt.CredentialsRefused)
		c.post("/v1/credentials", `{"sol_user": "MODDATOS", "sol_password": "moddatos"}`).is(http.StatusCreated)
		c.reaches(held.ID, receipt.Accepted)
	})
}

func TestNodesWriteOneFeedThatSkipsNothing(t *testing.T) {
	const companies, sales = 2, 60
	onBothEngines(t, func(t *testing.T, in *install) {
		nodes := in.serveTogether("all", "all", "worker")
		key := theDemoKey(t, nodes)
		nodes[0].as(key).createCompany(otherRUC)
		var issuing sync.WaitGroup
		defer issuing.Wait()
		for i, company := range decode[view.List[view.Company]](nodes[0].as(key).get("/v1/companies")).Data {
			issuing.Go(func() {
				for range sales {
					nodes[i].as(key).retry(rand.Text(), "/v1/documents", factura(property("company_id", company.ID)))
				}
			})
		}
		// The reader keeps right behind the writers, and takes its cursor from node to node.
		feed, turn := &feedReader{}, 0
		eventually(t, "an event for every sale", func() bool {
			turn++
			feed.caller = nodes[turn%2].as(key)
			return feed.catchUp() && len(feed.events) >= companies*sales
		})
		accepted := map[string]bool{}
		for _, event := range feed.events {
			if event.Type != receipt.DocumentAccepted || accepted[event.Data.ID] {
				t.Errorf("the feed has a stray or repeated %+v", event)
			}
			accepted[event.Data.ID] = true
		}
	})
}

func TestNodesTakeOverASendingFromOneThatStopped(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"dead": syscall.SIGKILL, "frozen": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			in := newPostgresInstall(t)
			sunat := newInstall(t).simulate()
			c := in.serve("--role", "api").demo()
			worker := func(url string) *server {
				return in.serve("--role", "worker", "--sunat-timeout", "1s", "--sunat-test-url", url, "--sunat-test-consult-url", url)
			}
			// SUNAT takes the document, and its reply waits until the first worker has stopped.
			gate, taken, open := holdReplies(t, sunat.URL)
			first := worker(gate)
			document := c.issue(factura())
			<-taken
			sendSignal(t, first.Process.Process, signal)
			open()

			started := time.Now()
			worker(sunat.URL)
			if !c.reaches(document.ID, receipt.Accepted).Sunat.HasCDR {
				t.Error("the CDR was not recovered")
			}
			t.Logf("taken over in %v", time.Since(started))
			if signal == syscall.SIGSTOP {
				sendSignal(t, first.Process.Process, syscall.SIGCONT)
				if err := first.Stop(); err != nil { // which lets it store its late outcome first
					t.Error(err)
				}
			}
			if events := (&feedReader{caller: c}).toTheEnd(); len(events) != 1 || events[0].Type != receipt.DocumentAccepted {
				t.Errorf("the events are %+v", events)
			}
			c.reaches(document.ID, receipt.Accepted)
		})
	}
}
