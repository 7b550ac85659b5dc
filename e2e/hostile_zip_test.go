package e2e

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/view"
)

const (
	bombedName = demoRUC + "-01-F001-1"
	// bombBytes deflates to less than the longest reply that a node reads, so the ZIP does get opened.
	bombBytes = 500 << 20
)

// bomb returns a ZIP whose one entry inflates to bombBytes, whatever size it declares.
func bomb(entry string, declared uint64) []byte {
	// Writing to memory cannot fail. Flushed blocks end on a byte, so they can be repeated.
	var block, archive bytes.Buffer
	deflater, _ := flate.NewWriter(&block, flate.BestCompression)
	deflater.Write(bytes.Repeat([]byte(" "), 1<<20))
	deflater.Flush()
	const finalBlock = "\x03\x00"
	deflated := strings.Repeat(block.String(), bombBytes>>20) + finalBlock
	writer := zip.NewWriter(&archive)
	content, _ := writer.CreateRaw(&zip.FileHeader{Name: entry, Method: zip.Deflate, CompressedSize64: uint64(len(deflated)), UncompressedSize64: declared})
	content.Write([]byte(deflated))
	writer.Close()
	return archive.Bytes()
}

type bombKind struct {
	name    string
	archive []byte
	// simulatorCode is the simulator's refusal.
	simulatorCode string
}

// bombKinds makes hostile ZIPs of one entry, whose XML has a root and stays within size when the ZIP is sound.
func bombKinds(entry, root string, size int) []bombKind {
	holding := func(content string) []byte {
		return sunat.Zip(sunat.File{Name: entry, Content: []byte("<" + root + content)})
	}
	return []bombKind{
		{"500 MB declared", bomb(entry, bombBytes), "0156"},
		{"500 MB undeclared", bomb(entry, 1000), "0156"},
		{"5,000 entries", sunat.Zip(slices.Repeat([]sunat.File{{Name: "a"}}, 5000)...), "0156"},
		{"tiny elements", holding(">" + strings.Repeat("<a/>", size/4-20) + "</" + root + ">"), "0306"},
		{"nested elements", holding(">" + strings.Repeat("<a>", 150_000)), "0306"},
		{"tiny attributes", holding(strings.Repeat(` a=""`, size/5-20) + "/>"), "0306"},
	}
}

func soapEnvelope(header, body string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header>` + header + `</s:Header><s:Body>` + body + `</s:Body></s:Envelope>`
}

func TestHostileZipsAreRefusedByTheSimulator(t *testing.T) {
	simulator := newInstall(t).simulate()
	const login = `<Security><UsernameToken><Username>` + demoRUC + `MODDATOS</Username><Password>moddatos</Password></UsernameToken></Security>`
	for _, kind := range bombKinds(bombedName+".xml", "Invoice", 8<<20) {
		request := soapEnvelope(login, fmt.Sprintf(`<sendBill><fileName>%s.zip</fileName><contentFile>%s</contentFile></sendBill>`,
			bombedName, base64.StdEncoding.EncodeToString(kind.archive)))
		started := time.Now()
		answer := simulator.as("").send(http.MethodPost, "/", request)
		t.Logf("%s: %v", kind.name, time.Since(started).Round(time.Millisecond))
		if !strings.Contains(answer.body, "Client."+kind.simulatorCode) {
			t.Errorf("%s got %d: %.500s", kind.name, answer.status, answer.body)
		}
	}
	simulator.checkPeakMemory(256)
}

func TestHostileCDRsGiveNoVerdict(t *testing.T) {
	kinds := bombKinds("R-"+bombedName+".xml", "ApplicationResponse", 2<<20)
	replies := make(chan []byte)
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.Copy(io.Discard, r.Body) // until then, a hang-up goes unnoticed
		select {
		case archive := <-replies:
			// Whichever call this is, the ZIP lies where its CDR would.
			cdr := base64.StdEncoding.EncodeToString(archive)
			if strings.Contains(r.Header.Get("SOAPAction"), "sendBill") {
				io.WriteString(w, soapEnvelope("", "<sendBillResponse><applicationResponse>"+cdr+"</applicationResponse></sendBillResponse>"))
			} else {
				io.WriteString(w, soapEnvelope("", "<getStatusCdrResponse><statusCdr><statusCode>0004</statusCode><content>"+cdr+"</content></statusCdr></getStatusCdrResponse>"))
			}
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(mock.Close)
	node := newInstall(t).serve("--sunat-test-url", mock.URL, "--sunat-test-consult-url", mock.URL)
	c := node.demo()
	document := c.issue(factura())
	// The node calls again only when it has dealt with the reply before, so one more is sent than judged.
	for _, kind := range append(kinds, kinds[0]) {
		select {
		case replies <- kind.archive:
		case <-time.After(time.Minute):
			t.Fatalf("the node stopped calling before %s", kind.name)
		}
	}
	if now := decode[view.Document](c.get(document.Links.Self).is(http.StatusOK)); now.Status != receipt.Pending || now.Sunat.HasCDR {
		t.Errorf("the document is %s, with %+v", now.Status, now.Sunat)
	}
	if attempts := c.get(document.Links.Self + "/attempts").is(http.StatusOK).body; !strings.Contains(attempts, "the ZIP holds more than") {
		t.Errorf("no attempt names the bomb: %.2000s", attempts)
	}
	node.checkPeakMemory(256)
}
