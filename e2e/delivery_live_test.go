package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/view"
)

func TestDeliveryOfLiveDocumentsWhoseRepliesAreLost(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		remote := in.simulate()
		node := in.serve(sunatFlags(store.Live, remote.URL)...)
		c, _ := node.openLiveShop()
		loseOne := func(sale string) view.Document {
			remote.as("").setFaults(`{"fault": "lose_reply", "count": 1}`)
			return c.issue(sale)
		}
		if !c.reaches(loseOne(factura()).ID, receipt.Accepted).Sunat.HasCDR {
			t.Error("the factura's CDR was not fetched")
		}

		// Without a client_id nothing knows boletas, so a person must look.
		unknown := loseOne(boleta())
		c.drawsAttention(unknown.ID, receipt.Unconfirmed)
		settle := unknown.Links.Self + "/settle"
		if problems := c.post(settle, `{"status": "pending"}`).refused(http.StatusUnprocessableEntity, fault.ValidationFailed).Errors; len(problems) != 2 {
			t.Errorf("a bad settlement drew %+v", problems)
		}
		settled := decode[view.Document](c.post(settle, `{"status": " Accepted", "reason": "Visto en SOL"}`).is(http.StatusOK))
		if settled.Status != receipt.Accepted || settled.Attention != nil || settled.Settlement.Reason != "Visto en SOL" || settled.Sunat.Code != nil {
			t.Errorf("the settled document is %+v", settled.Standing)
		}
		c.post(settle, `{"status": "rejected", "reason": "Otra vez"}`).refused(http.StatusConflict, fault.DocumentNotSettleable)

		const secret = "a-client-secret"
		c.post("/v1/credentials", object(nil, property("client_id", "id"), property("client_secret", secret))).is(http.StatusCreated)
		confirmed := c.reaches(loseOne(boleta()).ID, receipt.Accepted)
		c.get(confirmed.Links.CDR).refused(http.StatusConflict, fault.CDRNotAvailable)
		shown := c.get(confirmed.Links.Self+"/attempts").body + node.log()
		for _, hidden := range []string{secret, "moddatos", "simulated."} {
			if strings.Contains(shown, hidden) {
				t.Errorf("%q is in an attempt or the log", hidden)
			}
		}
		in.isSound()
	})
}

func TestDeliveryYieldsANumberThatAnotherSystemTook(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		node := in.serve("--sunat-test-url", simulator.URLsAt(in.simulate().URL).Bill)
		rival, c := node.demo(), node.as(in.createKey("--account", "other"))
		rival.reaches(rival.issue(factura()).ID, receipt.Accepted)
		company := c.createCompany(demoRUC)

		taken := c.reaches(c.issue(factura(`"external_id": "a"`)).ID, receipt.Rejected)
		if taken.Attention == nil || taken.Attention.Code != receipt.NumberTaken || *taken.Sunat.Code != "1033" {
			t.Errorf("the document is %+v", taken.Standing)
		}
		replacement := factura(`"external_id": "a"`, property("replaces_document_id", taken.ID))
		c.post("/v1/documents", replacement).refused(http.StatusConflict, fault.SeriesPaused)
		c.moveSeries(company.ID, "factura", "F001", 50).is(http.StatusCreated)
		c.reaches(c.issue(replacement).ID, receipt.Accepted)
	})
}

func TestDeliveryRecoversFromACrashInMidCall(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		remote := in.simulate("--fault", "slow", "--delay-ms", "60000", "--operations", "sendBill")
		flags := append(sunatFlags(store.Live, remote.URL), "--sunat-timeout", "1500ms")
		node := in.serve(flags...)
		c, _ := node.openLiveShop()
		issued := c.issue(factura())
		asker := sunat.Client{HTTP: httpClient, URLs: simulator.URLsAt(remote.URL), Login: sunat.Login{Username: otherRUC + "MODDATOS", Password: "moddatos"}}
		eventually(t, "SUNAT to store it", func() bool { return asker.ConsultStatus(t.Context(), otherRUC, issued.Name).Status == "0001" })
		node.Crash()

		c = in.serve(flags...).as(c.key)
		accepted, calls := c.reaches(issued.ID, receipt.Accepted), c.callsAbout(issued.ID)
		if !accepted.Sunat.HasCDR || calls[0].Outcome != sunat.Uncertain || calls[len(calls)-1].Operation != sunat.GetStatusCDR {
			t.Errorf("the calls were %+v", calls)
		}
	})
}

func TestDeliveryThroughAnOSEPassesTheGuard(t *testing.T) {
	in := newInstall(t)
	remote := in.simulate("--fault", "lose_reply", "--count", "1")
	allowed := in.serve("--allow-private", "127.0.0.0/8")
	c, _ := allowed.openLiveShop()
	c.post("/v1/credentials", object(nil, property("ose_url", simulator.URLsAt(remote.URL).Bill), property("sol_password", "moddatos"))).is(http.StatusCreated)
	if !c.reaches(c.issue(factura()).ID, receipt.Accepted).Sunat.HasCDR {
		t.Error("the CDR was not fetched from the OSE")
	}
	in.mustDo(allowed.Stop())

	c = in.serve().as(c.key)
	barred := c.issue(factura())
	eventually(t, "a refusal to dial", func() bool {
		calls := c.callsAbout(barred.ID)
		return len(calls) > 0 && calls[0].Outcome == sunat.NotSent && strings.Contains(*calls[0].Failure, "--allow-private")
	})
}

func TestDeliveryFlagsThatCannotWorkStopTheStart(t *testing.T) {
	in := newInstall(t)
	serve := []string{"serve", "--listen", "127.0.0.1:0", "--role", "api"}
	in.fails("need --sunat-test-url", append(serve, "--sunat-test-consult-url", "http://127.0.0.1:1/")...)
	in.fails("whole URL", append(serve, "--sunat-live-url", "127.0.0.1:1")...)
	in.fails("above zero", append(serve, "--sunat-timeout", "0")...)
}
