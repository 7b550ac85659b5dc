package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

func TestEachRoleServesItsOwnSurface(t *testing.T) {
	in := newInstall(t)
	front := in.serve("--role", "api")
	c := front.demo()
	sale := c.issue(factura())
	waited := decode[view.Document](c.get("/v1/documents/" + sale.ID + "?wait=1").is(http.StatusOK))
	if waited.Status != receipt.Pending || strings.Contains(front.scrape(), "unavez_sunat_calls_total{") {
		t.Errorf("an api node called SUNAT: the sale is %s", waited.Status)
	}
	worker := in.serve("--role", "worker")
	c.reaches(sale.ID, receipt.Accepted)
	for _, path := range []string{"/healthz", "/readyz", "/metrics"} {
		front.as("").get(path).is(http.StatusOK)
		worker.as("").get(path).is(http.StatusOK)
	}
	for _, path := range []string{"/v1/documents", "/openapi.json", "/docs", "/", strings.TrimPrefix(sale.Links.Public, front.URL)} {
		worker.as(c.key).get(path).is(http.StatusNotFound)
	}
}

func TestReadinessFollowsTheDatabaseAndHealthDoesNot(t *testing.T) {
	in := newPostgresInstall(t)
	s := in.serve()
	_, name, _ := strings.Cut(in.databaseURL, "/test_")
	name, _, _ = strings.Cut("test_"+name, "?")
	administrator := &install{t: t, databaseURL: os.Getenv("UNAVEZ_TEST_POSTGRES")}
	administrator.execSQL(`ALTER DATABASE ` + name + ` ALLOW_CONNECTIONS false`)
	administrator.execSQL(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1`, name)
	s.as("").get("/readyz").is(http.StatusServiceUnavailable)
	s.as("").get("/healthz").is(http.StatusOK)
	if up := sample(s.scrape(), "unavez_database_up"); up != 0 {
		t.Errorf("unavez_database_up is %v", up)
	}
	administrator.execSQL(`ALTER DATABASE ` + name + ` ALLOW_CONNECTIONS true`)
	eventually(t, "readiness", func() bool { return s.as("").get("/readyz").status == http.StatusOK })
}

func TestLogsAreJSONWithTheRequestIDAndNoSecret(t *testing.T) {
	in := newInstall(t)
	s := in.serve("--log-level", "debug")
	c := s.demo()
	c.post("/v1/credentials", `{"sol_user": "USUARIO1", "sol_password": "clave-sol-oculta"}`).is(http.StatusCreated)
	c.post("/v1/credentials", `{"certificate": "AAAA", "certificate_password": "clave-p12-oculta"}`).is(http.StatusUnprocessableEntity)
	s.as("uv_live_mistyped").get("/v1/documents?customer=" + buyerRUC).is(http.StatusUnauthorized)
	issued := c.postWithKey("clave-de-venta", "/v1/documents", factura()).is(http.StatusCreated)
	link := strings.TrimPrefix(decode[view.Document](issued).Links.Public, s.URL)
	s.as("").get(link)
	eventually(t, "a call to SUNAT", func() bool { return strings.Contains(s.scrape(), "unavez_sunat_calls_total{") })
	in.mustDo(s.Stop())

	type entry struct {
		Time      time.Time `json:"time"`
		RequestID string    `json:"request_id"`
		Route     string    `json:"route"`
		Status    int       `json:"status"`
	}
	byRequest := map[string]entry{}
	for line := range strings.Lines(s.log()) {
		var logged entry
		if err := json.Unmarshal([]byte(line), &logged); err != nil || logged.Time.IsZero() {
			t.Errorf("this line is not JSON with a time: %s", line)
		}
		byRequest[logged.RequestID] = logged
	}
	if logged := byRequest[issued.header.Get("Request-Id")]; logged.Route != "/v1/documents" || logged.Status != http.StatusCreated {
		t.Errorf("the sale was logged as %+v", logged)
	}
	for _, private := range []string{c.key, in.keyText(), "clave-", "uv_live_mistyped", link, buyerRUC} {
		if strings.Contains(s.log(), private) {
			t.Errorf("the log holds %s", private)
		}
	}
}

func TestShutdownFinishesRequestsAndEndsWaits(t *testing.T) {
	in := newInstall(t)
	s := in.serve("--role", "api")
	c := s.demo()
	headers := " HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer " + c.key + "\r\n"
	_, waiter := s.dialRaw("GET /v1/documents/" + c.issue(factura()).ID + "?wait=30" + headers + "\r\n")
	c.get("/v1/documents/" + c.issue(factura()).ID + "?wait=1").is(http.StatusOK) // by the end of which the first is waiting
	sale := boleta()
	seller, answer := s.dialRaw("POST /v1/documents" + headers + fmt.Sprintf("Idempotency-Key: last\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(sale)))
	s.expectStatus(answer, http.StatusContinue)

	stopped := make(chan error, 1)
	go func() { stopped <- s.Stop() }()
	s.expectStatus(waiter, http.StatusOK)
	eventually(t, "the port to close", func() bool { return c.get("/healthz").status == 0 })
	_, err := io.WriteString(seller, sale)
	in.mustDo(err)
	s.expectStatus(answer, http.StatusCreated)
	in.mustDo(<-stopped)
	if !in.serve().as(c.key).postWithKey("last", "/v1/documents", sale).replayed() {
		t.Error("the last sale was not kept")
	}
}

func TestSlowClientIsCutOff(t *testing.T) {
	t.Parallel() // it only waits
	s := newInstall(t).serve()
	conn, answer := s.dialRaw("GET /healthz HTTP/1.1\r\nHost: shop\r\n")
	go func() {
		for range time.Tick(500 * time.Millisecond) {
			if _, err := io.WriteString(conn, "More: headers\r\n"); err != nil {
				return
			}
		}
	}()
	s.demo().issue(boleta())
	if _, err := io.ReadAll(answer); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("a client that never ends its headers was kept")
	}
}

func TestHTTPSByCertificateFlags(t *testing.T) {
	in := newInstall(t)
	certificate, err := shopCertificate()
	in.mustDo(err)
	path := filepath.Join(in.folder, "site.pem")
	in.mustDo(os.WriteFile(path, []byte("no certificate"), 0o600))
	in.fails("--tls-key", "serve", "--listen", "127.0.0.1:0", "--tls-cert", path)
	in.fails("reading --tls-cert", "serve", "--listen", "127.0.0.1:0", "--tls-cert", path, "--tls-key", path)
	in.mustDo(os.WriteFile(path, certificate, 0o600))
	s := in.serve("--tls-cert", path, "--tls-key", path)

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	response, err := client.Get(s.URL + "/readyz")
	if err != nil || response.StatusCode != http.StatusOK || response.TLS == nil {
		t.Fatalf("%s gave %+v, %v", s.URL, response, err)
	}
	response.Body.Close()
	if plain := (caller{t, strings.Replace(s.URL, "https", "http", 1), ""}).get("/readyz"); plain.status == http.StatusOK {
		t.Error("plain HTTP was served too")
	}
}
