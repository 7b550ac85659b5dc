package e2e

import (
	"bytes"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func TestWebhookIsRetriedLoggedAndRedelivered(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serveHooks("--summary-interval", "10ms").demo()
		var calls atomic.Int32
		hook := c.listen(func(w http.ResponseWriter, r *http.Request) {
			switch calls.Add(1) {
			case 1:
				http.Error(w, "no\x00\xff"+strings.Repeat("ñ", 1<<20), http.StatusInternalServerError)
			case 2:
				http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
			}
		}, `"events": ["Document.Accepted"]`)
		sale := c.issue(factura())
		first := hook.next()
		if shown := c.get(sale.Links.Self).body; first.Type != receipt.DocumentAccepted || !bytes.HasSuffix(first.body, []byte(`"data":`+shown+`}`)) {
			t.Errorf("the event %s does not hold %s", first.body, shown)
		}
		log := hook.drained()[0]
		if a := log.Attempts; log.Status != store.NoticeDelivered || len(a) != 3 || a[0].StatusCode != 200 || a[1].StatusCode != 307 ||
			a[2].StatusCode != 500 || !strings.HasPrefix(a[2].Response, "no") || len(a[2].Response) > 1100 || a[0].At.Before(a[2].At) {
			t.Errorf("the log is %+v", log)
		}

		c.post(sale.Links.Self+"/cancel", `{"reason": "Error en el importe"}`).is(http.StatusAccepted)
		c.reaches(sale.ID, receipt.Cancelled)
		c.post(hook.path()+"/deliveries/"+first.ID+"/redeliver", "").is(http.StatusAccepted)
		for range 3 {
			if again := hook.next(); !bytes.Equal(again.body, first.body) {
				t.Errorf("a repeat differs from the first call: %s", again.body)
			}
		}
		if log := hook.drained(); len(log) != 1 || log[0].AttemptCount != 4 {
			t.Errorf("after a redelivery and an unwanted event the log is %+v", log)
		}
		if events := c.feed("").Data; len(events) != 2 || events[0].Data.Status != receipt.Accepted || events[1].Data.Status != receipt.Cancelled {
			t.Errorf("the feed does not show the document as it stood: %+v", events)
		}
		c.post(hook.path()+"/deliveries/evt_unknown/redeliver", "").refused(http.StatusNotFound, fault.NotFound)
	})
}

func TestWebhookSecretRotates(t *testing.T) {
	node := newInstall(t).serveHooks()
	c := node.demo()
	hook := c.listen(nil)
	secrets := []string{hook.Secret}
	for _, overlap := range []string{`{}`, `{"overlap_seconds": 0}`} {
		previous := hook.Secret
		hook.Secret = decode[view.Webhook](c.post(hook.path()+"/rotate", overlap).is(http.StatusOK)).Secret
		secrets = append(secrets, hook.Secret)
		c.issue(boleta())
		if hook.next().signedWith(t, previous) != (overlap == `{}`) {
			t.Errorf("after %s the previous secret is wrongly kept or dropped", overlap)
		}
	}
	c.post(hook.path()+"/rotate", `{"overlap_seconds": -1}`).refused(http.StatusUnprocessableEntity, fault.ValidationFailed)
	shown := c.get("/v1/webhooks").body + c.get(hook.path()).body + c.get(hook.path()+"/deliveries").body + node.log() + string(node.dump())
	for _, secret := range secrets {
		if strings.Contains(shown, strings.TrimPrefix(secret, "whsec_")) {
			t.Error("a secret is in an answer, the log or the database")
		}
	}
}

func TestWebhooksAndFeedKeepToTheirScope(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		node := in.serveHooks()
		owner, stranger := node.demo(), node.as(in.createKey("--account", "other"))
		hidden := owner.reaches(owner.issue(boleta()).ID, receipt.Accepted)
		branch := owner.createCompany(otherRUC)
		clerk := node.as(in.createKey("--company", branch.ID))
		all, own, foreign := owner.listen(nil), clerk.listen(nil), stranger.listen(nil)

		owner.reaches(owner.issue(boleta(property("company_id", hidden.CompanyID))).ID, receipt.Accepted)
		sale := clerk.reaches(clerk.issue(boleta()).ID, receipt.Accepted)
		if own.next().Data.ID != sale.ID || len(own.drained()) != 1 || len(all.drained()) != 2 || len(foreign.drained()) != 0 {
			t.Error("a webhook heard too much or too little")
		}
		if events := clerk.feed("").Data; len(events) != 1 || events[0].Data.ID != sale.ID || len(owner.feed("").Data) != 3 || len(stranger.feed("").Data) != 0 {
			t.Error("a feed shows too much or too little")
		}
		if listed := decode[view.List[view.Webhook]](clerk.get("/v1/webhooks")).Data; len(listed) != 1 || *listed[0].CompanyID != branch.ID {
			t.Errorf("a company's key lists %+v", listed)
		}
		for _, c := range []caller{clerk, stranger} {
			for _, r := range []reply{
				c.get(all.path()), c.get(all.path() + "/deliveries"), c.post(all.path()+"/rotate", "{}"), c.send(http.MethodDelete, all.path(), ""),
				c.post(all.path()+"/deliveries/"+all.deliveries("")[0].ID+"/redeliver", ""),
				c.post("/v1/webhooks", object(nil, property("url", all.URL), property("company_id", hidden.CompanyID))),
			} {
				r.refused(http.StatusNotFound, fault.NotFound)
			}
		}
		stranger.get("/v1/events?cursor="+owner.feed("").NextCursor).refused(http.StatusUnprocessableEntity, fault.FilterInvalid)

		clerk.send(http.MethodDelete, own.path(), "").is(http.StatusOK)
		clerk.reaches(clerk.issue(boleta()).ID, receipt.Accepted)
		if len(all.drained()) != 3 || len(own.heard) > 0 {
			t.Error("a deleted webhook was called, or its neighbour was not")
		}
	})
}

func TestWebhookURLIsGuarded(t *testing.T) {
	in := newInstall(t)
	lax := in.serveHooks()
	key := lax.demo().key
	hook := lax.as(key).listen(nil)
	lax.Crash()

	c := in.serve().as(key)
	problem := c.post("/v1/webhooks", object(nil, property("url", hook.URL), `"events": ["document.paid"]`)).refused(http.StatusUnprocessableEntity, fault.ValidationFailed)
	if len(problem.Errors) != 2 || !strings.Contains(problem.Errors[0].Detail, "--allow-private") || problem.Errors[1].Pointer != "/events/0" {
		t.Errorf("the problems are %+v", problem.Errors)
	}
	hook.owner = c
	c.reaches(c.issue(boleta()).ID, receipt.Accepted)
	eventually(t, "an attempt", func() bool { return len(hook.deliveries("")[0].Attempts) > 0 })
	if attempt := hook.deliveries("")[0].Attempts[0]; !strings.Contains(attempt.Error, "not public") || len(hook.heard) > 0 {
		t.Errorf("a network that is no longer allowed was dialled: %+v", attempt)
	}
}

func TestStuckEndpointHoldsUpNobodyAndOutlivesACrash(t *testing.T) {
	const sales = 40
	in := newInstall(t)
	node := in.serveHooks("--sunat-timeout", "1s")
	c := node.demo()
	var mended atomic.Bool
	stuck := c.listen(func(_ http.ResponseWriter, r *http.Request) {
		if !mended.Load() {
			<-r.Context().Done()
		}
	})
	healthy := c.listen(nil)
	for range sales {
		c.issue(boleta())
	}
	for range sales {
		healthy.next()
	}
	eventually(t, "the endpoint to count as down", func() bool { return decode[view.Webhook](c.get(stuck.path())).Down })
	if log := c.get(stuck.path() + "/deliveries").body; !strings.Contains(log, "no answer within 1s") {
		t.Errorf("no time-out is in the log: %s", log)
	}
	node.Crash()
	mended.Store(true)
	stuck.owner = in.serveHooks().as(c.key)
	if stuck.drained(); len(stuck.deliveries("status=delivered")) != sales {
		t.Error("not every event was delivered after the crash")
	}
}

// Companies commit side by side on PostgreSQL, where a sequence would let a reader pass an event not yet committed.
func TestFeedNeverSkipsAndNodesShareDeliveries(t *testing.T) {
	const salesEach = 60
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serveHooks().demo()
		if in.databaseURL != "" {
			in.serveHooks("--role", "worker")
		}
		hook, start := c.listen(nil), c.feed("")
		companies := []string{decode[view.List[view.Company]](c.get("/v1/companies")).Data[0].ID, c.createCompany(otherRUC).ID, c.createCompany(buyerRUC).ID}
		var sellers sync.WaitGroup
		defer sellers.Wait()
		for _, id := range companies {
			sellers.Go(func() {
				for range salesEach {
					c.post("/v1/documents", boleta(property("company_id", id)))
				}
			})
		}
		read, seen, cursor := 0, map[string]bool{}, start.NextCursor
		eventually(t, "every event in the feed", func() bool {
			for more := true; more; {
				page := c.feed("limit=7&cursor=" + cursor)
				for _, event := range page.Data {
					read, seen[event.Data.ID] = read+1, true
				}
				cursor, more = page.NextCursor, page.HasMore
			}
			return len(seen) == salesEach*len(companies)
		})
		if end := c.feed("cursor=" + cursor); read != len(seen) || len(end.Data) > 0 || end.NextCursor != cursor {
			t.Errorf("%d events were read for %d documents, and then %+v", read, len(seen), end)
		}
		if hook.drained(); len(hook.heard) != read {
			t.Errorf("%d events made %d calls", read, len(hook.heard))
		}
	})
}

func TestCompanyEventHoldsTheCompany(t *testing.T) {
	c := newInstall(t).serveHooks().demo()
	hook := c.listen(nil, `"events": ["company.attention"]`)
	c.setFaults(`{"fault": "code", "code": "0102"}`)
	sale := c.issue(factura())
	event := decode[view.Event[view.Company]](reply{t: t, body: string(hook.next().body)})
	if company := event.Data; company.ID != sale.CompanyID || company.RUC != demoRUC || company.Attention.Code != receipt.CredentialsRefused {
		t.Errorf("the event holds %+v", company)
	}
}
