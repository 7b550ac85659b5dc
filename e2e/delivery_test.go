package e2e

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/view"
)

const voidReason = `{"reason": "Error en el RUC"}`

// callsAbout returns a document's attempts, oldest first.
func (c caller) callsAbout(id string) []view.Attempt {
	c.t.Helper()
	attempts := decode[view.List[view.Attempt]](c.get("/v1/documents/" + id + "/attempts?limit=100").is(http.StatusOK)).Data
	slices.Reverse(attempts)
	return attempts
}

// cdrAt downloads a CDR, which must come under SUNAT's name for the file that it answers.
func (c caller) cdrAt(path string) *sunat.CDR {
	c.t.Helper()
	file := c.get(path).is(http.StatusOK)
	cdr, err := sunat.ReadCDR([]byte(file.body))
	if err != nil || !strings.Contains(file.header.Get("Content-Disposition"), "R-"+cdr.FileName+".zip") {
		c.t.Fatalf("%s gave %v under %v", path, err, file.header)
	}
	return cdr
}

// drawsAttention waits until a document needs a person for a reason.
func (c caller) drawsAttention(id string, code receipt.AttentionCode) (document view.Document) {
	c.t.Helper()
	eventually(c.t, string(code), func() bool {
		document = decode[view.Document](c.get("/v1/documents/" + id).is(http.StatusOK))
		return document.Attention != nil && document.Attention.Code == code
	})
	return document
}

func TestDeliveryKeepsTheCDRAndTheReply(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve().demo()
		c.setFaults(`{"fault": "down"}`)
		issued := c.issue(factura())
		c.get(issued.Links.CDR).refused(http.StatusConflict, fault.CDRNotAvailable)
		c.setFaults(`{"fault": "observe"}`)
		answer := c.reaches(issued.ID, receipt.Accepted).Sunat
		if *answer.Code != "0" || !answer.HasCDR || len(answer.Observations) != 1 || c.cdrAt(issued.Links.CDR).ReferenceID != "F001-1" {
			t.Errorf("the answer is %+v", answer)
		}
		attempts := c.callsAbout(issued.ID)
		last, zip := attempts[len(attempts)-1], c.get(issued.Links.CDR).body
		if last.Outcome != sunat.Accepted || !strings.Contains(*last.Reply, ">"+base64.StdEncoding.EncodeToString([]byte(zip))+"<") {
			t.Errorf("the last attempt is %s with %s", last.Outcome, *last.Reply)
		}
	})
}

func TestDeliveryVoidsEachFamilyInItsOwnWay(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve("--summary-interval", "20ms").demo()
		for kind, sale := range map[string]string{"RA": factura(), "RC": boleta()} {
			issued := c.issue(sale)
			self := issued.Links.Self
			c.get(self+"/cancellation/cdr").refused(http.StatusConflict, fault.CDRNotAvailable)
			c.post(self+"/cancel", `{"reason": " "}`).refused(http.StatusUnprocessableEntity, fault.ValidationFailed)
			first := c.postWithKey(kind, self+"/cancel", voidReason).is(http.StatusAccepted)
			if status := decode[view.Document](first).Status; status != receipt.Cancelling {
				t.Errorf("the answer to a cancellation says %s", status)
			}
			c.reaches(issued.ID, receipt.Cancelled)
			if again := c.postWithKey(kind, self+"/cancel", voidReason); again.body != first.body || !again.replayed() {
				t.Errorf("the replay is %s", again.body)
			}
			c.post(self+"/cancel", voidReason).refused(http.StatusConflict, fault.DocumentNotCancellable)

			summary := decode[view.List[view.Summary]](c.get("/v1/summaries?document_id=" + issued.ID).is(http.StatusOK)).Data[0]
			names := []string{c.cdrAt(self + "/cdr").ReferenceID, c.cdrAt(self + "/cancellation/cdr").ReferenceID, c.cdrAt(summary.Links.CDR).ReferenceID}
			if !slices.Equal(names, []string{issued.Label(), summary.Name, summary.Name}) || !strings.HasPrefix(summary.Name, kind) || !summary.Voids {
				t.Errorf("the CDRs answer %v, and the summary is %+v", names, summary)
			}
			if _, _, err := sign.Verify([]byte(c.get(summary.Links.XML).is(http.StatusOK).body)); err != nil {
				t.Error(err)
			}
			stranger := caller{t, c.url, in.createKey("--account", "other")}
			for _, path := range []string{summary.Links.Self, summary.Links.XML, summary.Links.CDR, summary.Links.Self + "/attempts", self + "/attempts"} {
				c.get(path).is(http.StatusOK)
				stranger.get(path).refused(http.StatusNotFound, fault.NotFound)
			}
		}
	})
}

func TestDeliveryRetriesWhenAPersonAsks(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve("--retry-min", "1h", "--retry-max", "1h").demo()
		c.setFaults(`{"fault": "lose_reply", "count": 1}`)
		lost := c.issue(factura())
		eventually(t, "the lost reply", func() bool { calls := c.callsAbout(lost.ID); return len(calls) == 1 && calls[0].FinishedAt != nil })
		c.post(lost.Links.Self+"/retry", "").is(http.StatusAccepted)
		if !c.reaches(lost.ID, receipt.Accepted).Sunat.HasCDR || c.callsAbout(lost.ID)[1].Operation != sunat.GetStatusCDR {
			t.Errorf("the CDR was not fetched: %+v", c.callsAbout(lost.ID))
		}

		c.setFaults(`{"fault": "code", "code": "2325", "count": 1}`)
		c.reaches(c.issue(factura()).ID, receipt.Rejected)
		held := c.issue(factura())
		company := "/v1/companies/" + held.CompanyID
		if attention := decode[view.Company](c.get(company)).Attention; attention == nil || attention.Code != receipt.IssuerUnfit {
			t.Errorf("the company's attention is %+v", attention)
		}
		if attention := decode[view.Company](c.post(company+"/retry", "").is(http.StatusAccepted)).Attention; attention != nil {
			t.Errorf("after a retry, the company's attention is %+v", attention)
		}
		c.reaches(held.ID, receipt.Accepted)
	})
}
