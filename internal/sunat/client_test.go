package sunat

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestSendBillRequest(t *testing.T) {
	type envelope struct {
		XMLName  xml.Name `xml:"http://schemas.xmlsoap.org/soap/envelope/ Envelope"`
		Password string   `xml:"Header>Security>UsernameToken>Password"`
		Call     struct {
			XMLName  xml.Name `xml:"http://service.sunat.gob.pe sendBill"`
			FileName string   `xml:"fileName"`
			Content  string   `xml:"contentFile"`
		} `xml:"Body>sendBill"`
	}
	received := make(chan envelope, 2)
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var sent envelope
		if err := xml.NewDecoder(r.Body).Decode(&sent); err != nil || r.Header.Get("SOAPAction") != `"urn:sendBill"` || r.ContentLength < 1 {
			t.Errorf("error %v, header %v, length %d", err, r.Header, r.ContentLength)
		}
		received <- sent
		io.WriteString(w, testCDR{}.sent())
	})
	signed := []byte("<Invoice>año</Invoice>")
	client.SendBill(t.Context(), facturaFile, signed)
	if reply := client.SendBill(t.Context(), facturaFile, signed); !bytes.Equal(reply.CDRZip, testCDR{}.zip()) || reply.Raw != (testCDR{}).sent() {
		t.Errorf("the reply was not kept: %+v", reply)
	}
	first, second := <-received, <-received
	archive, _ := DecodeBase64(first.Call.Content)
	files, err := Unzip(archive, 100)
	if err != nil || files[0].Name != facturaFile+".xml" || !bytes.Equal(files[0].Content, signed) {
		t.Errorf("the ZIP holds %q: %v", files, err)
	}
	if first != second || first.Password != client.Login.Password || first.Call.FileName != facturaFile+".zip" {
		t.Errorf("sent %+v, then %+v", first, second)
	}
}

func TestOnlyAFailureToConnectIsNotSent(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	untrusted := httptest.NewUnstartedServer(nil)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	for _, test := range []struct {
		name   string
		client Client
		want   Outcome
	}{
		{"refused", Client{HTTP: closed.Client(), URLs: URLs{Bill: closed.URL}}, NotSent},
		{"bad certificate", Client{HTTP: closed.Client(), URLs: URLs{Bill: untrusted.URL}}, NotSent},
		{"reset", serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), Uncertain},
		{"too long", answering(t, 200, coded("2800")+strings.Repeat(" ", maxReplyBytes)), Uncertain},
		{"nginx's 401", answering(t, 401, "<html>401 Authorization Required</html>"), Uncertain},
		{"given up", serve(t, func(_ http.ResponseWriter, r *http.Request) {
			io.Copy(io.Discard, r.Body)
			giveUp()
			<-r.Context().Done()
		}), Uncertain},
	} {
		reply := test.client.SendBill(ctx, facturaFile, []byte("<a/>"))
		if got := Meaning(reply, expecting(facturaFile)); got != test.want || reply.Failure == "" || len(reply.Raw) > maxRawBytes {
			t.Errorf("%s: %s, failure %q, %d bytes kept", test.name, got, reply.Failure, len(reply.Raw))
		}
	}
}

func TestFaultsAreReadUnderAnyStatus(t *testing.T) {
	for _, status := range []int{200, 500} {
		if reply := answering(t, status, coded("2800")).GetStatusCDR(t.Context(), ruc, factura); reply.Code != "2800" || reply.HTTPStatus != status {
			t.Errorf("%+v", reply)
		}
	}
}

func TestContentTypeNamesAnUndeclaredEncoding(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/xml; charset=ISO-8859-1")
		io.WriteString(w, faultOf("e:Client.2800", "inv\xe1lido"))
	})
	if reply := client.GetStatus(t.Context(), "1"); reply.Message != "inválido" {
		t.Errorf("%+v", reply)
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/bill" {
			t.Error("the password followed a redirect")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	if reply := client.GetStatus(t.Context(), "1"); reply.HTTPStatus != http.StatusTemporaryRedirect {
		t.Errorf("%+v", reply)
	}
}

func TestAnEchoedPasswordIsScrubbed(t *testing.T) {
	for name, echo := range map[string]func(request string) string{
		"as it came": func(request string) string { return request },
		"in a fault": func(request string) string { return faultOf("e:Client.0102", html.EscapeString(request)) },
		"in Latin-1": func(request string) string { return strings.ReplaceAll(request, "ñ", "\xf1") },
		"by number":  func(request string) string { return strings.ReplaceAll(request, "ñ", "&#xF1;") },
		"alone":      func(string) string { return faultOf("e:Client.0102", `c&amp;l&lt;a&quot;v&apos;e ñ`) },
	} {
		reply := serve(t, func(w http.ResponseWriter, r *http.Request) {
			request, _ := io.ReadAll(r.Body)
			io.WriteString(w, echo(string(request)))
		}).GetStatus(t.Context(), "1")
		if kept := fmt.Sprint(reply); strings.Contains(kept, "e ñ") || strings.Contains(kept, "v'e") || !strings.Contains(kept, redacted) {
			t.Errorf("%s: %s", name, kept)
		}
	}
}

func TestValidityTokens(t *testing.T) {
	var granted atomic.Int32
	var revoked atomic.Bool
	client := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token/id" && r.FormValue("client_secret") == "s3cret":
			fmt.Fprintf(w, `{"access_token":"t0ken%d","expires_in":3600}`, granted.Add(1))
		case r.URL.Path != "/validity/"+ruc || revoked.Swap(false):
			http.Error(w, r.FormValue("client_secret"), http.StatusUnauthorized)
		default:
			const want = `{"numRuc":"20000000001","codComp":"01","numeroSerie":"F001","numero":"7","fechaEmision":"02/01/2027","monto":"118.00"}`
			if query, _ := io.ReadAll(r.Body); string(query) != want {
				t.Errorf("asked %s", query)
			}
			fmt.Fprintf(w, `{"success":true,"message":%q,"data":{"estadoCp":"1"}}`, r.Header.Get("Authorization"))
		}
	})
	now := noon
	client.Tokens = NewTokens(func() time.Time { return now })
	client.Login.ClientID, client.Login.ClientSecret = "id", "s3cret"
	ask := func(step string, want Outcome, wantGranted int32) {
		reply := client.Validate(t.Context(), ruc, factura, "2027-01-02", 118_00)
		kept := fmt.Sprint(reply)
		if Meaning(reply, Expected{}) != want || granted.Load() != wantGranted || strings.Contains(kept, "t0ken") || strings.Contains(kept, "s3cret") {
			t.Errorf("%s: %d tokens granted, reply %s", step, granted.Load(), kept)
		}
	}
	ask("first", Accepted, 1)
	ask("cached", Accepted, 1)
	now = now.Add(time.Hour)
	ask("expired", Accepted, 2)
	revoked.Store(true)
	ask("revoked", Inconclusive, 2)
	ask("renewed", Accepted, 3)
	client.Login.ClientSecret = "wrong s3cret"
	ask("another secret", Inconclusive, 3)
}
