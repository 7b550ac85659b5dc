package simulator

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/testenv"
)

var exampleHead = regexp.MustCompile(`(?s)^<(\w+)([^>]*)>.*?<cbc:ID>([^<]+)`)

// sendExample signs and sends one of the golden XML files.
func (w *world) sendExample(path string) sunat.Reply {
	xml, err := os.ReadFile(path)
	if err != nil {
		w.Fatal(err)
	}
	const opened = "<ext:ExtensionContent>"
	xml = bytes.Replace(bytes.TrimSpace(xml), []byte("<ext:ExtensionContent/>"), []byte(opened+"</ext:ExtensionContent>"), 1)
	head := exampleHead.FindStringSubmatch(string(xml))
	root, namespaces, label := head[1], head[2], head[3]
	kind := map[string]string{"CreditNote": "07", "DebitNote": "08"}[root]
	if kind == "" {
		kind = map[byte]string{'F': "01", 'B': "03"}[label[0]]
	}
	signed := w.sign(sign.Unsigned{XML: xml, SignatureAt: bytes.Index(xml, []byte(opened)) + len(opened), Namespaces: namespaces})
	return w.client.SendBill(w.Context(), testRUC+"-"+kind+"-"+label, signed)
}

func TestTheExamplesAreAccepted(t *testing.T) {
	folder := filepath.Join(testenv.Root(), "examples")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.xml"))
	if len(paths) == 0 {
		t.Fatal("no examples")
	}
	db := newWorld(t).db
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".xml")
		w := worldOn(t, db, name) // many examples share a number
		if strings.HasPrefix(name, "credit") || strings.HasPrefix(name, "debit") {
			for _, original := range []string{"factura.xml", "installments.xml"} {
				w.expect(w.sendExample(filepath.Join(folder, original)), "0")
			}
		}
		want := "0"
		if name == "credit-elsewhere" {
			want = "2119"
		}
		if reply := w.sendExample(path); codes(reply) != want {
			t.Errorf("%s: %s %s %q", name, reply.Code, reply.Message, reply.Observations)
		}
	}
}

func TestRandomCartsAndTheirCreditsAreAccepted(t *testing.T) {
	w := newWorld(t)
	for seed := range 25 {
		document := w.compute(receipttest.Carts().Example(seed))
		documents := []*receipt.Document{document, w.credit(document)}
		for _, part := range receipttest.Returns(document).Example(seed) {
			documents = append(documents, w.compute(part, document))
		}
		var lines []receipt.SummaryLine
		for _, d := range documents {
			if reply := w.send(d); codes(reply) != "0" {
				t.Errorf("seed %d, %s: %s %s %q", seed, d.Label(), reply.Code, reply.Message, reply.Observations)
			}
			lines = append(lines, report(d))
		}
		if document.InBoletaFamily() {
			// A summary's rule for IGV counts all ISC, even that of lines which bear no IGV.
			untaxedISC := slices.ContainsFunc(document.Lines, func(line receipt.Line) bool { return line.ISC > 0 && line.Affectation != receipt.Taxed })
			reply := worldOn(t, w.db, document.Label()).settle(lines...)
			if got := codes(reply); got != "0" && !(untaxedISC && got == "0 4019") {
				t.Errorf("seed %d, summary: %s %s %q", seed, reply.Code, reply.Message, reply.Observations)
			}
		}
	}
}
