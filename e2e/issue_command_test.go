package e2e

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"github.com/unavez/unavez/internal/view"
)

// till is a folder with one sale's file, and a server to run unavez issue against.
type till struct {
	caller
	node *server
	file string
}

func newTill(t *testing.T, sale string, serveFlags ...string) *till {
	t.Parallel()
	node := newInstall(t).serve(serveFlags...)
	till := &till{caller: node.demo(), node: node, file: filepath.Join(t.TempDir(), "venta.json")}
	till.save(sale)
	return till
}

func (till *till) save(sale string) { writeText(till.t, till.file, sale) }

func (till *till) command(flags ...string) *exec.Cmd {
	return till.node.command(append([]string{"issue", till.file, "--url", till.url, "--api-key", till.key}, flags...)...)
}

// exits runs the command, which must end with a code, and returns the document that it printed, if any.
func (till *till) exits(code int, flags ...string) (document view.Document, told string) {
	till.t.Helper()
	return till.ends(code, till.command(flags...))
}

func (till *till) ends(code int, command *exec.Cmd) (document view.Document, told string) {
	till.t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, _ := command.Output()
	printsDocument := slices.Contains([]int{0, 3, 4, 7}, code)
	if command.ProcessState.ExitCode() != code || printsDocument && json.Unmarshal(stdout, &document) != nil || !printsDocument && code != 1 && len(stdout) > 0 {
		till.t.Errorf("wanted exit %d and got %v:\n%.300s\n%s", code, command.ProcessState, stdout, &stderr)
	}
	return document, stderr.String()
}

// gives runs the command, which must succeed with the labelled document.
func (till *till) gives(label string, flags ...string) (told string) {
	till.t.Helper()
	document, told := till.exits(0, flags...)
	if document.Label() != label {
		till.t.Fatalf("got %s and not %s:\n%s", document.Label(), label, told)
	}
	return told
}

func (till *till) has(count int) {
	till.t.Helper()
	if all := till.documents(""); len(all) != count {
		till.t.Fatalf("the server has %d documents and not %d", len(all), count)
	}
}

// killedInFlight kills a run while its request is on the way, which then arrives or not.
func (till *till) killedInFlight(arrives bool) {
	sent, killed := make(chan struct{}), make(chan struct{})
	url, _ := firstPostProxy(till.t, till.url, func(_ *http.Request, forward func()) {
		if arrives {
			forward()
		}
		close(sent)
		<-killed
	})
	defer close(killed)
	command := till.command("--url", url)
	if err := command.Start(); err != nil {
		till.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case <-sent:
		_ = command.Process.Kill()
		<-ended
	case err := <-ended:
		till.t.Fatalf("the command sent nothing: %v", err)
	}
}

// expiringKeys makes every key expire before a command can run again.
var expiringKeys = []string{"--idempotency-ttl", "1ms"}

// firstSteps returns the factura and the credit note that the Spanish guide has a newcomer save.
func firstSteps(t *testing.T) (sale, note string) {
	guide := manualPage("primeros-pasos.md")
	files := regexp.MustCompile("(?s)```json(.*?)```").FindAllStringSubmatch(guide, -1)
	if len(files) != 2 {
		t.Fatalf("the guide has %d files", len(files))
	}
	return files[0][1], files[1][1]
}

func TestIssueWritesTheFilesAndKeepsNoAPIKey(t *testing.T) {
	sale, note := firstSteps(t)
	till := newTill(t, sale)
	out := filepath.Join(t.TempDir(), "new", "folder")
	document, _ := till.exits(0, "--out", out)
	name := demoRUC + "-01-F001-1"
	for file, link := range map[string]string{name + ".xml": document.Links.XML, "R-" + name + ".zip": document.Links.CDR} {
		if readText(t, filepath.Join(out, file)) != till.get(link).is(http.StatusOK).body {
			t.Errorf("%s is not the server's", file)
		}
	}
	if files, _ := os.ReadDir(out); len(files) != 3 || !strings.HasPrefix(readText(t, filepath.Join(out, name+".pdf")), "%PDF") {
		t.Errorf("wrote %v", files)
	}
	remembered := ""
	err := filepath.WalkDir(filepath.Dir(till.file), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			remembered += readText(t, path)
		}
		return err
	})
	if err != nil || !strings.Contains(remembered, document.ID) || strings.Contains(remembered, till.key) || readText(t, till.file) != sale {
		t.Errorf("%v; the folder holds %s", err, remembered)
	}

	// Another account has the same RUC and numbers, as live and test do.
	other := till.node.as(till.node.createKey("--account", "other"))
	other.createCompany(demoRUC)
	elsewhere, _ := till.exits(0, "--api-key", other.key)
	if _, told := till.exits(1, "--api-key", other.key, "--out", out); elsewhere.ID == document.ID || !strings.Contains(told, "another --out") {
		t.Errorf("the other account got %s: %s", elsewhere.ID, told)
	}
	if again, _ := till.exits(0, "--out", out); again.ID != document.ID || len(other.documents("")) != 1 {
		t.Errorf("back on the first account, got %s", again.ID)
	}
	till.save(note)
	till.gives("FC01-1")
}

func TestIssueKnowsTheSameSaleHoweverItIsSavedOrReached(t *testing.T) {
	till := newTill(t, factura(), expiringKeys...)
	till.gives("F001-1")
	windows := strings.ReplaceAll(factura(), ", ", ",\r\n\t") + "\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	retyped := object(nil, strings.Replace(aLine, `"118.00"`, "118", 1), aCustomer, `"type": "FACTURA"`, `"external_id": null`)
	for _, sale := range []string{factura(), "\ufeff" + windows, utf16, retyped} {
		till.save(sale)
		if told := till.gives("F001-1"); !strings.Contains(told, "already issued") {
			t.Errorf("it did not say that the sale is a repeat: %s", told)
		}
	}
	fromItsFolder := till.node.command("issue", "venta.json", "--url", till.url+"/", "--api-key", till.node.createKey("--dialect", "alternate"))
	fromItsFolder.Dir = filepath.Dir(till.file)
	till.ends(0, fromItsFolder)
	till.has(1)

	till.gives("F001-2", "--external-id", "segunda")
	till.gives("F001-2", "--external-id", "segunda")
	till.file = filepath.Join(filepath.Dir(till.file), "otra.json")
	till.save(factura())
	till.gives("F001-3", "--state", t.TempDir())
}

func TestIssueRunsAtOnceMakeOneDocument(t *testing.T) {
	till := newTill(t, factura())
	out := t.TempDir()
	var runs sync.WaitGroup
	for range 6 {
		runs.Go(func() { till.exits(0, "--out", out) })
	}
	runs.Wait()
	till.has(1)
}

func TestIssueAfterAKill(t *testing.T) {
	for name, flags := range map[string][]string{"key kept": nil, "key expired": expiringKeys} {
		t.Run(name, func(t *testing.T) {
			till := newTill(t, factura(), flags...)
			till.killedInFlight(true)
			till.gives("F001-1")

			till.save(factura(`"note": "never arrived"`))
			till.killedInFlight(false)
			till.gives("F001-2")

			// Once it is issued, this note no longer passes a preview.
			till.save(`{"type": "credit_note", "reference": {"type": "factura", "series": "F001", "number": 1}, "reason_code": "01", "reason": "Anulación"}`)
			till.killedInFlight(true)
			till.gives("FC01-1")

			till.setFaults(`{"fault": "reject"}`)
			till.save(factura(`"note": "rejected unseen"`))
			till.killedInFlight(true)
			till.reaches(till.documents("")[0].ID, "rejected")
			till.exits(3)
			till.has(4)
		})
	}
}

func TestIssueOfAFileThatChanged(t *testing.T) {
	till := newTill(t, factura(`"note": "a"`))
	till.gives("F001-1")
	till.save(factura(`"note": "b"`))
	till.gives("F001-2")

	till.save(factura(`"note": "a"`))
	_, told := till.exits(6)
	first := till.documents("number=1")[0]
	if !strings.Contains(told, "--external-id "+*first.ExternalID) {
		t.Errorf("an earlier sale came back, and it said: %s", told)
	}
	till.gives("F001-1", "--external-id", *first.ExternalID)

	// An edit after an interrupted run may be a correction, so it waits for a person.
	till.save(factura(`"note": "c"`))
	till.killedInFlight(true)
	till.save(factura(`"note": "c, corrected"`))
	till.exits(6)
	till.exits(6)
	till.has(3)
	till.save(factura(`"note": "d"`))
	till.gives("F001-4")

	till.save(factura(`"note": "e"`))
	till.killedInFlight(false)
	till.save(factura(`"note": "e, corrected"`))
	till.gives("F001-5")
}

func TestIssueOfANamedSale(t *testing.T) {
	const named = `"external_id": "venta-7"`
	till := newTill(t, factura(named), expiringKeys...)
	till.setFaults(`{"fault": "reject"}`)
	rejected, _ := till.exits(3)
	till.setFaults(`{}`)
	till.exits(3)

	corrected := factura(named, `"note": "corrected"`)
	till.save(corrected)
	till.killedInFlight(false)
	if document, _ := till.exits(0); document.ReplacesDocumentID == nil || *document.ReplacesDocumentID != rejected.ID {
		t.Errorf("the correction replaces %v", document.ReplacesDocumentID)
	}
	// An empty --state is a machine that has never seen the file.
	for _, state := range [][]string{nil, {"--state", t.TempDir()}} {
		for _, other := range []string{`"note": "another sale"`, `"series": "nonsense"`} {
			till.save(factura(named, other))
			till.exits(6, state...)
			till.exits(6, state...)
		}
		till.save(corrected)
		till.gives("F001-2", state...)
	}
	till.has(2)
}

func TestIssueExitCodes(t *testing.T) {
	till := newTill(t, factura(), "--summary-interval", "10ms")
	for sale, cause := range map[string]string{
		"{\n\"type\": \"factura\",\n}":                  "line 2",
		"[" + factura() + "]":                           "one sale",
		strings.Replace(factura(), "í", "\xed", 1):      "UTF-8",
		factura(`"external_id": 1042`):                  "/external_id",
		factura(`"external_id": " "`):                   "/external_id",
		factura(`"colour": "red"`):                      "/colour",
		strings.Replace(factura(), "118.00", "1,50", 1): "/lines/0/unit_price",
	} {
		till.save(sale)
		if _, told := till.exits(2); !strings.Contains(told, cause) {
			t.Errorf("%q gave: %s", sale, told)
		}
	}
	till.save(factura())
	till.exits(2, "--api-key", "uv_test_wrong")
	silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer silent.Close()
	till.exits(5, "--url", silent.URL, "--timeout", "500ms")
	till.has(0)

	till.setFaults(`{"fault": "down"}`)
	pending, _ := till.exits(4, "--wait", "50ms")
	till.setFaults(`{}`)
	till.gives("F001-1")
	till.post(pending.Links.Self+"/cancel", `{"reason": "Error de digitación"}`).is(http.StatusAccepted)
	till.exits(7)
}
