package simulator

import (
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/ubl"
)

// overSocket makes the world's client use a real server, and returns its origin.
func (w *world) overSocket() string {
	server := httptest.NewServer(w.Handler(w.scope))
	w.Cleanup(server.Close)
	w.client.HTTP, w.client.URLs = server.Client(), URLsAt(server.URL)
	return server.URL
}

func TestFaultsOverHTTP(t *testing.T) {
	w := newWorld(t)
	origin := w.overSocket()
	post := func(body string, status int, words string) {
		t.Helper()
		response, err := w.client.HTTP.Post(origin+FaultsPath, "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if answer, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(answer), words) {
			t.Errorf("%s: %d %s", body, response.StatusCode, answer)
		}
	}
	post(`{"fault":"boom"}`, 422, `"pointer":"/fault"`)
	post(`{"fault":"down","times":1}`, 400, "times")
	post(`{"fault":"lose_reply","rate":1}`, 200, `"fault":"lose_reply"`)
	document := w.issue(factura)
	if reply := w.send(document); reply.HTTPStatus != 0 || reply.NeverSent {
		t.Errorf("%+v", reply)
	}
	w.expectState(document, receipt.Accepted)
	post(`{"fault":"down"}`, 200, "down")
	if reply := w.send(document); reply.HTTPStatus != 503 {
		t.Errorf("%+v", reply)
	}
	post(`{}`, 200, `"fault":"none"`)
	w.expect(w.send(document), "1033")
}

func TestValidityOverHTTPNeedsAToken(t *testing.T) {
	w := newWorld(t)
	w.overSocket()
	d := w.accepted(boleta)
	w.client.Tokens = sunat.NewTokens(func() time.Time { return noon })
	ask := func(status int) {
		t.Helper()
		if reply := w.client.Validate(t.Context(), testRUC, d.Name, d.IssueDate, d.Totals.Payable); reply.HTTPStatus != status || status == 200 && reply.Status != "1" {
			t.Errorf("%+v, want HTTP %d", reply, status)
		}
	}
	ask(401)
	w.client.Login.ClientID = "id"
	ask(400)
	w.client.Login.ClientSecret = "secret"
	ask(200)
	w.passDays(1)
	ask(401)
	ask(200)
}

func TestPHPSoapClient(t *testing.T) {
	php := testenv.Program(t, "php")
	if exec.Command(php, "--re", "soap").Run() != nil {
		testenv.Lacks(t, "php-soap")
	}
	w := newWorld(t)
	w.overSocket()
	folder := t.TempDir()
	write := func(name string, xml []byte) string {
		if err := os.WriteFile(filepath.Join(folder, name+".zip"), sunat.Zip(sunat.File{Name: name + ".xml", Content: xml}), 0o600); err != nil {
			t.Fatal(err)
		}
		return name + ".zip"
	}
	document := w.issue(factura)
	baja := w.summary(void(document))
	output, err := exec.Command(php, "testdata/client.php", w.client.URLs.Bill, w.client.URLs.Consult, folder,
		write(document.FileName(), w.sign(ubl.Document(document))), write(baja.FileName(), w.sign(ubl.Summary(baja)))).CombinedOutput()
	if want := "PK\nsoap-env:Client.1033\n98\n0\n0003\nsame CDR\n"; err != nil || string(output) != want {
		t.Errorf("%v: %s", err, output)
	}
}
