package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

var signInLink = regexp.MustCompile(`/panel/entrar/\w+`)

func TestDashboardLinkSignsInOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s := in.serve()
		first := signInLink.FindString(s.Printed)
		s.stranger().open(first) // a chat program's preview
		owner, late := s.stranger(), s.stranger().open(first).form("Entrar al panel")
		owner.open(first).form("Entrar al panel").send().isAt("/panel").shows("Tienda Demo")
		late.send().says(http.StatusUnauthorized, "ya se usó o venció")
		late.clerk.visit("/panel").isAt("/panel/entrar")

		printed := in.run("dashboard", "--public-url", s.URL+"/", in.createKey("--read-only"))
		asked := signInLink.FindString(printed)
		if printed != s.URL+asked+"\n" {
			t.Fatalf("printed %q", printed)
		}
		s.stranger().request(http.MethodGet, "/panel", nil, "Cookie", "unavez_session="+strings.TrimPrefix(asked, "/panel/entrar/")).isAt("/panel/entrar")
		s.stranger().open(asked).form("Entrar al panel").send().isAt("/panel").lacks("Emitir")

		expired := signInLink.FindString(in.run("dashboard", "--valid-for", "1ns"))
		s.stranger().postForm(expired, nil).says(http.StatusUnauthorized, "ya se usó o venció")
		in.fails("has no live key", "dashboard", "--env", "live")
		if strings.Contains(s.log(), first) {
			t.Error("the log has the link")
		}
	})
}

func TestDashboardSessionEndsOnEveryNode(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		one, other := in.serve(), in.serve("--role", "api")
		key := in.createKey()
		for name, end := range map[string]func(clerk){
			"sign-out": func(c clerk) { c.open("/panel").form("Salir").send().isAt("/panel/entrar") },
			"expiry":   func(clerk) { in.execSQL(`UPDATE sessions SET expires_at = 1`) },
			"revoking": func(clerk) { in.run("keys", "revoke", key); key = in.createKey() },
		} {
			c := one.clerk(key)
			cookie := c.client.Jar.Cookies(c.open("/panel").at)[0].String()
			copied := func() webPage { return other.stranger().request(http.MethodGet, "/panel", nil, "Cookie", cookie) }
			copied().isAt("/panel")
			end(c)
			if copied().at.Path != "/panel/entrar" {
				t.Errorf("the session outlived its %s", name)
			}
		}
	})
}

func TestDashboardCookieAndHeaders(t *testing.T) {
	in := newInstall(t)
	key := in.createKey()
	for publicURL, secure := range map[string]bool{"http://receipts.test": false, "https://receipts.test": true} {
		c := in.serve("--public-url", publicURL).stranger()
		c.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		// A proxy passes on the public origin under another Host.
		answer := c.postForm("/panel/entrar", url.Values{"key": {" " + key + "\n"}}, "Origin", publicURL).is(http.StatusSeeOther)
		cookie, err := http.ParseSetCookie(answer.header.Get("Set-Cookie"))
		if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != secure ||
			strings.HasPrefix(cookie.Name, "__Host-") != secure || strings.Contains(cookie.Value, key) {
			t.Errorf("at %s the cookie is %v (%v)", publicURL, cookie, err)
		}
		header := c.open("/panel/entrar").header
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
			!strings.Contains(policy, "frame-ancestors 'none'") || header.Get("Cache-Control") != "no-store" {
			t.Errorf("the headers are %v", header)
		}
	}
}

func TestDashboardSignInReturnsOnlyToItsOwnPages(t *testing.T) {
	s := newInstall(t).serve()
	key := s.demo().key
	form := s.stranger().visit("/panel/comprobantes?q=F001-1").form("Entrar")
	form.send("key", "uv_test_wrong").says(http.StatusUnauthorized, "no existe o fue revocada").lacks("uv_test_wrong")
	if back := form.send("key", key).at.RequestURI(); back != "/panel/comprobantes?q=F001-1" {
		t.Errorf("came back to %s", back)
	}
	host := strings.TrimPrefix(s.URL, "http://")
	for _, outside := range []string{s.URL + "/healthz", "//" + host + "/healthz", "/panel/../healthz", `/panel/..\healthz`} {
		s.stranger().postForm("/panel/entrar?volver="+url.QueryEscape(outside), url.Values{"key": {key}}).isAt("/panel")
	}
}

func TestDashboardRefusesFormsFromOtherSites(t *testing.T) {
	s := newInstall(t).serve()
	c := s.clerk(s.demo().key)
	forms := []webForm{c.saleForm("10"), c.open("/panel").form("Salir"), s.stranger().open("/").form("Entrar").with("key", s.demo().key)}
	for _, form := range forms {
		for _, from := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.test"}, {"Origin", "null"}} {
			form.clerk.postForm(form.action, form.values, from...).says(http.StatusForbidden, "desde otro sitio")
		}
	}
	c.postForm(forms[0].action, forms[0].values, "Sec-Fetch-Site", "same-origin").shows("B001-1", "Comprobante emitido")
}
