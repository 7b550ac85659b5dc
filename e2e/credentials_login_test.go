package e2e

import (
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/unavez/unavez/internal/view"
)

func TestLiveLoginGoesWhereItWasMeantTo(t *testing.T) {
	var logins sync.Map
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var login struct {
			User     string `xml:"Header>Security>UsernameToken>Username"`
			Password string `xml:"Header>Security>UsernameToken>Password"`
		}
		if xml.NewDecoder(r.Body).Decode(&login) == nil {
			logins.Store(r.URL.Path+" "+login.User+" "+login.Password, true)
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(service.Close)
	in := newInstall(t)
	c := in.serve("--sunat-live-url", service.URL+"/sunat", "--allow-private", "127.0.0.1/32").as(in.createKey("--env", "live"))
	c.readyToIssue(c.createCompany(demoRUC).ID, ownUpload(demoRUC, aYear))
	document := c.issue(factura())

	expected := map[any]bool{}
	for _, step := range []struct{ upload, login string }{
		{`"sol_password": "clave"`, "/sunat " + demoRUC + "FACTURA1 clave"},
		{property("sol_user", demoRUC+"FACTURA2") + `, "sol_password": "a<&>ñ"`, "/sunat " + demoRUC + "FACTURA2 a<&>ñ"},
		{property("provider_ruc", otherRUC) + `, "sol_user": "PSE00001", "sol_password": "pse"`, "/sunat " + otherRUC + "PSE00001 pse"},
		{property("ose_url", service.URL+"/ose") + `, "provider_ruc": "", "sol_user": "OSE1", "sol_password": "ose"`, "/ose " + demoRUC + "OSE1 ose"},
	} {
		c.uploadCredentials(step.upload).is(201)
		expected[step.login] = true
		eventually(t, step.login, func() bool { _, sent := logins.Load(step.login); return sent })
	}
	for login := range logins.Range {
		if !expected[login] {
			t.Errorf("this was sent too: %s", login)
		}
	}
	// The built-in simulator would have accepted it.
	if status := decode[view.Document](c.get(document.Links.Self)).Status; status != "pending" {
		t.Errorf("the live document is %s", status)
	}
}
