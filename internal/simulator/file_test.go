package simulator

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/ubl"
)

func packed(files ...sunat.File) string {
	return base64.StdEncoding.EncodeToString(sunat.Zip(files...))
}

func sending(operation sunat.Operation, name, xml string) request {
	return request{operation: operation, fileName: name + ".zip", content: packed(sunat.File{Name: name + ".xml", Content: []byte(xml)})}
}

// auditXML applies the sums alone.
func auditXML(t *testing.T, name, xml string) (v verdict) {
	f, refusal := openFile(sending(sunat.SendBill, name, xml))
	if refusal != nil {
		t.Fatal(refusal)
	}
	b, refusal := readBill(f)
	if refusal != nil {
		t.Fatal(refusal)
	}
	b.checkAmounts(&v)
	return v
}

func TestOtherSystemsDocumentsAreAccepted(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "sunat/samples/signed"), "*.xml"))
	if len(paths) == 0 {
		t.Fatal("no signed samples")
	}
	w := newWorld(t)
	for _, path := range paths {
		xml, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".xml")
		w.clock = receipt.Date(regexp.MustCompile(`<cbc:IssueDate>([^<]*)`).FindSubmatch(xml)[1]).Start()
		want := "0"
		if strings.Contains(name, "-RC-") {
			want = "2663" // it voids a boleta that is not among the samples
		}
		var reply sunat.Reply
		if strings.Contains(name, "-R") {
			reply = w.outcome(w.client.SendSummary(t.Context(), name, xml))
		} else {
			reply = w.client.SendBill(t.Context(), name, xml)
		}
		if codes(reply) != want {
			t.Errorf("%s: %s %s %q", name, reply.Code, reply.Message, reply.Observations)
		}
	}
}

func TestBadFiles(t *testing.T) {
	const name = testRUC + "-01-F001-1"
	xml := sunat.File{Name: name + ".xml", Content: []byte("<Invoice/>")}
	for _, test := range []struct{ code, fileName, content string }{
		{"0151", name + ".rar", packed(xml)},
		{"0151", testRUC + "-09-T001-1.zip", packed(xml)},
		{"0152", testRUC + "-RC-20270102-1.zip", packed(xml)},
		{"0155", name + ".zip", ""},
		{"0156", name + ".zip", "bm90IGEgemlw"},
		{"0156", name + ".zip", packed(sunat.File{Name: xml.Name, Content: make([]byte, maxFileBytes+1)})},
		{"0157", name + ".zip", packed(sunat.File{Name: "dummy/"})},
		{"0158", name + ".zip", packed(xml, xml)},
		{"0159", name + ".zip", packed(sunat.File{Name: "factura.xml"})},
		{"0160", name + ".ZIP", packed(sunat.File{Name: name + ".XML"})},
		{"0161", name + "0.zip", packed(xml)},
		{"0306", name + ".zip", sending(sunat.SendBill, name, "<Invoice>").content},
		{"0306", name + ".zip", sending(sunat.SendBill, name, "<CreditNote/>").content},
		{"0306", name + ".zip", sending(sunat.SendBill, name, "<Invoice>"+strings.Repeat("<a/>", maxMarks)+"</Invoice>").content},
		{"0306", name + ".zip", sending(sunat.SendBill, name, strings.Repeat("<Invoice>", 30)+strings.Repeat("<a/>", maxWeight/30)+strings.Repeat("</Invoice>", 30)).content},
	} {
		if _, refusal := openFile(request{operation: sunat.SendBill, fileName: test.fileName, content: test.content}); refusal == nil || refusal.code != test.code {
			t.Errorf("got %v, want %s", refusal, test.code)
		}
	}
}

func TestNameAndSignatureMustMatchTheContent(t *testing.T) {
	w := newWorld(t)
	document := w.issue(factura)
	signed := w.sign(ubl.Document(document))
	for name, code := range map[string]string{"20000000001-01-F001-1": "1034", testRUC + "-01-F002-1": "1035", testRUC + "-01-F001-01": "1036", testRUC + "-03-F001-1": "1001"} {
		w.expect(w.client.SendBill(t.Context(), name, signed), code)
	}
	w.expect(w.client.SendBill(t.Context(), document.FileName(), ubl.Document(document).XML), "1059")
	w.expectState(document, "")
	w.expect(w.client.SendBill(t.Context(), document.FileName(), bytes.Replace(signed, []byte("CLIENTE"), []byte("OTRO"), 1)), "2335")
	w.expectState(document, receipt.Rejected)
}

func TestLogins(t *testing.T) {
	w := newWorld(t)
	for login, code := range map[sunat.Login]string{
		{Username: testRUC + "MODDATOS", Password: "MODDATOS"}: "0",
		{Username: testRUC + "MODDATOS", Password: "otra"}:     "0102",
		{Username: testRUC + "VENTAS01", Password: "otra"}:     "0",
		{Username: testRUC + "VENTAS01"}:                       "0102",
		{Username: "20000000001PROVEEDOR", Password: "otra"}:   "0",
		{Username: "MODDATOS", Password: "moddatos"}:           "0103",
	} {
		w.client.Login = login
		w.expect(w.send(w.issue(boleta)), code)
	}
}

func FuzzReceivedXML(f *testing.F) {
	w := &world{TB: f, clock: noon}
	f.Add(string(ubl.Document(w.issue(factura)).XML))
	f.Add(string(ubl.Document(w.credit(w.issue(factura))).XML))
	f.Add(string(ubl.Summary(w.summary(report(w.issue(boleta)))).XML))
	f.Fuzz(func(t *testing.T, xml string) {
		s := service{Simulator: New(nil, func() time.Time { return noon })}
		for _, name := range []string{"-01-F001-1", "-07-FC01-3"} {
			if b, err := examine(t.Context(), s, sending(sunat.SendBill, testRUC+name, xml), examineBill); err == nil && b.checked.refusal == nil {
				t.Error("an unsigned document passed")
			}
		}
		if sent, err := examine(t.Context(), s, sending(sunat.SendSummary, testRUC+"-RC-20270102-5", xml), examineSummary); err == nil && sent.checked.refusal == nil {
			t.Error("an unsigned summary passed")
		}
	})
}
