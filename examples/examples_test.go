// The examples are golden tests: each NAME.json is a request, and NAME.xml is
// its document, unsigned and indented. Rewrite them with go test ./examples -update.
package examples

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/testenv"
	"github.com/unavez/unavez/internal/ubl"
)

var update = flag.Bool("update", false, "rewrite the XML files")

// pointedAt are the examples that others name as F001-1, F001-2 and F001-3.
var pointedAt = []string{"factura", "installments", "advance"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func names(t *testing.T) []string {
	files := must(filepath.Glob("*.json"))
	if len(files) == 0 {
		t.Fatal("there are no examples")
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(file, ".json")
	}
	return files
}

// issue computes an example as if only those that it points at had been issued.
func issue(t *testing.T, name string) *receipt.Document {
	var sale receipt.Sale
	if err := json.Unmarshal(must(os.ReadFile(name+".json")), &sale, json.RejectUnknownMembers(true)); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	find := func(link receipt.Link) *receipt.Related {
		if link.Series != "F001" {
			return nil
		}
		return receipttest.Accepted(issue(t, pointedAt[link.Number-1]))
	}
	setting := receipttest.Setting()
	if sale.Reference != nil {
		setting.Original = find(sale.Reference.Link)
	}
	for _, prepayment := range sale.Prepayments {
		setting.Advances = append(setting.Advances, find(prepayment.Link))
	}
	d, err := receipt.Compute(&sale, setting)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if d.Number = int64(slices.Index(pointedAt, name) + 1); d.Number == 0 {
		d.Number = 10
	}
	return d
}

func TestExamplesGiveTheirXML(t *testing.T) {
	for _, name := range names(t) {
		tree := etree.NewDocument()
		if err := tree.ReadFromBytes(ubl.Document(issue(t, name)).XML); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		tree.WriteSettings.CanonicalText = true
		tree.Indent(2)
		got := must(tree.WriteToString())
		if *update {
			if err := os.WriteFile(name+".xml", []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(name+".xml"))), got); diff != "" {
			t.Errorf("%s.xml (-want +got):\n%s", name, diff)
		}
	}
}

// signedFiles writes every example, and some random carts with their credit notes, by the name of their schema.
func signedFiles(t *testing.T) map[string][]string {
	setting := receipttest.Setting()
	var documents []*receipt.Document
	for _, name := range names(t) {
		documents = append(documents, issue(t, name))
	}
	for seed := range 15 {
		d := must(receipt.Compute(receipttest.Carts().Example(seed), setting))
		d.Number, setting.Original = 1, receipttest.Accepted(d)
		documents = append(documents, d, must(receipt.Compute(receipttest.WholeCredit(d), setting)))
	}

	credential := must(sign.SelfSigned(setting.Issuer.RUC, setting.Issuer.LegalName, setting.Now))
	schemas := map[receipt.Type]string{
		receipt.Factura: "Invoice", receipt.Boleta: "Invoice", receipt.CreditNote: "CreditNote", receipt.DebitNote: "DebitNote",
	}
	folder, files := t.TempDir(), map[string][]string{}
	for i, d := range documents {
		d.Number = int64(i + 1)
		file := filepath.Join(folder, d.FileName()+".xml")
		if err := os.WriteFile(file, must(credential.Sign(ubl.Document(d))).XML, 0o600); err != nil {
			t.Fatal(err)
		}
		files[schemas[d.Type]] = append(files[schemas[d.Type]], file)
	}
	return files
}

func run(t *testing.T, program string, arguments ...string) {
	if output, err := exec.Command(testenv.Program(t, program), arguments...).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", program, err, output)
	}
}

func TestSignedDocumentsPassOutsideTools(t *testing.T) {
	for schema, files := range signedFiles(t) {
		t.Run(schema+"/schema", func(t *testing.T) {
			xsd := testenv.Shared(t, "sunat/xsd/2.1/maindoc/UBL-"+schema+"-2.1.xsd")
			run(t, "xmllint", append([]string{"--noout", "--nonet", "--schema", xsd}, files...)...)
		})
		t.Run(schema+"/signature", func(t *testing.T) {
			run(t, "xmlsec1", append([]string{"--verify", "--insecure"}, files...)...)
		})
	}
}
