package e2e

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func TestVerifyPassesEveryKindOfSaleWhileServing(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, in *install) {
		c := in.serve("--summary-interval", "10ms", "--sunat-timeout", "1s").demo()
		c.setFaults(`{"fault": "mix", "rate": 0.3, "seed": 1}`)
		var last view.Document
		for seed := range 24 {
			sale := receipttest.Carts().Example(seed)
			body, err := json.Marshal(sale)
			if err != nil {
				t.Fatal(err)
			}
			last = c.issue(string(body))
			if seed%4 == 0 {
				note, _ := json.Marshal(receipttest.WholeCredit(&last.Document))
				c.issue(string(note))
			} else if seed%4 == 1 {
				c.post("/v1/documents/"+last.ID+"/cancel", `{"reason": "Error en la venta"}`).is(http.StatusAccepted)
			}
		}
		c.moveSeries(last.CompanyID, "factura", "F001", 500).is(http.StatusCreated)
		c.issue(factura())
		c.moveSeries(last.CompanyID, "factura", "F001", 900).is(http.StatusCreated)
		c.keepSelling()
		stdout, stderr, err := in.try("verify")
		if err != nil || stdout != "The database is sound.\n" || !strings.Contains(stderr, "Checked ") {
			t.Errorf("verify: %v\n%s%s", err, stdout, stderr)
		}
	})
}

// auditedShop is a stopped installation with F001-1 to 3, F001-10 after a skip,
// FC01-1 on F001-1, B001-1 cancelled and B001-2 rejected.
func auditedShop(t *testing.T, in *install) {
	s := in.serve("--summary-interval", "10ms")
	c := s.demo()
	first := c.issue(factura(`"external_id": "first"`))
	c.issue(factura(`"external_id": "second"`))
	c.issue(factura())
	c.moveSeries(first.CompanyID, "factura", "F001", 10).is(http.StatusCreated)
	c.issue(factura())
	c.issue(`{"type": "credit_note", "reason_code": "01", "reason": "Anulación", "reference": {"document_id": "` + first.ID + `"}}`)
	for _, document := range c.documents("") {
		c.reaches(document.ID, receipt.Accepted)
	}
	voided := c.issue(boleta())
	c.post("/v1/documents/"+voided.ID+"/cancel", `{"reason": "Error en la venta"}`).is(http.StatusAccepted)
	c.reaches(voided.ID, receipt.Cancelled)
	c.setFaults(`{"fault": "reject"}`)
	c.reaches(c.issue(boleta()).ID, receipt.Rejected)
	if err := s.Stop(); err != nil {
		t.Fatal(err)
	}
	in.isSound()
}

const (
	secondFactura = `(SELECT id FROM documents WHERE series = 'F001' AND number = 2)`
	thirdFactura  = `(SELECT id FROM documents WHERE series = 'F001' AND number = 3)`
)

// rewriteBody changes text in the body of F001-2, where the content comes before the XML.
func rewriteBody(old, changed string) func(*install) {
	return func(in *install) {
		plain, err := store.Packed(valueOf[[]byte](in, `SELECT body FROM document_bodies WHERE id = `+secondFactura)).Unpack()
		if err != nil || !bytes.Contains(plain, []byte(old)) {
			in.t.Fatalf("found no %s to change, or %v", old, err)
		}
		in.execSQL(`UPDATE document_bodies SET body = $1 WHERE id = `+secondFactura,
			[]byte(store.Pack(bytes.Replace(plain, []byte(old), []byte(changed), 1))))
	}
}

func bySQL(statements string) func(*install) { return func(in *install) { in.execSQL(statements) } }

func onSecond(change string) func(*install) {
	return bySQL(`UPDATE documents SET ` + change + ` WHERE id = ` + secondFactura)
}

var damages = []struct {
	name   string
	damage func(*install)
	// kind and words must share a line.
	kind, words string
}{
	{"first missing", bySQL(`DELETE FROM documents WHERE series = 'F001' AND number = 1`), "gap", "F001-1 is missing"},
	{"two missing", bySQL(`DELETE FROM documents WHERE series = 'F001' AND number IN (2, 3)`), "gap", "F001-2 to F001-3 are missing"},
	{"last missing", bySQL(`DELETE FROM documents WHERE number = 10`), "gap", "F001-10 is missing"},
	{"skip forgotten", bySQL(`DELETE FROM series_skips`), "gap", "F001-4 to F001-9 are missing"},
	{"number twice", bySQL(`DROP INDEX documents_by_name; UPDATE documents SET number = 2 WHERE number = 3`), "repeat", "2 documents are F001-2"},
	{"number within a skip", bySQL(`UPDATE series_skips SET first_number = 3`), "repeat", "F001-3 is among"},
	{"counter moved back", bySQL(`UPDATE series SET next_number = 10 WHERE name = 'F001'`), "repeat", "will be issued again"},
	{"sale twice", bySQL(`DROP INDEX documents_by_external_id; UPDATE documents SET external_id = 'first' WHERE number = 2`), "repeat", `"first"`},
	{"signed text", rewriteBody(">CLIENTE DE PRUEBA", ">OTRO CLIENTE"), "signature", "F001-2"},
	{"signature value", rewriteBody("<ds:SignatureValue>", "<ds:SignatureValue>AAAA"), "signature", "F001-2"},
	{"stored hash", onSecond(`hash = 'AAAA'`), "signature", "the stored hash"},
	{"another's XML", bySQL(`UPDATE document_bodies SET body = (SELECT body FROM document_bodies WHERE id = ` + thirdFactura + `) WHERE id = ` + secondFactura),
		"mismatch", `name is "F001-2" in the row and "F001-3" in the XML`},
	{"row's total", onSecond(`payable = 11801`), "mismatch", `payable is "118.01" in the row and "118.00"`},
	{"row's date", onSecond(`issue_date = '2020-01-01'`), "mismatch", "issue date"},
	{"row's tenant", onSecond(`tenant = 'live/default'`), "mismatch", "its company is"},
	{"row's status", onSecond(`status = 'cancelled'`), "mismatch", `listed as "cancelled"`},
	{"content's total", rewriteBody(`"taxed":"100.00"`, `"taxed":"90.00"`), "mismatch", `taxed is "90.00" in the content`},
	{"content's QR", rewriteBody(`|118.00|`, `|1.00|`), "mismatch", "QR"},
	{"unreadable XML", bySQL(`UPDATE document_bodies SET body = substr(body, 1, 40) WHERE id = ` + secondFactura), "corrupt", "its XML"},
	{"no certificate", bySQL(`DELETE FROM certificates`), "corrupt", "its certificate is missing"},
	{"unreadable content", rewriteBody(`{`, `[`), "corrupt", "its content"},
	{"unreadable state", onSecond(`state = '{'`), "corrupt", "its state"},
	{"no CDR", onSecond(`cdr_id = NULL`), "cdr", "its CDR is missing"},
	{"unreadable CDR", bySQL(`UPDATE attempts SET cdr = substr(cdr, 1, 40) WHERE subject_id = ` + secondFactura), "cdr", "cannot be read"},
	{"another's attempt", onSecond(`cdr_id = (SELECT cdr_id FROM documents WHERE number = 3)`), "cdr", "neither it nor a summary"},
	{"another's CDR", bySQL(`UPDATE attempts SET cdr = (SELECT cdr FROM attempts WHERE subject_id = ` + thirdFactura + `) WHERE subject_id = ` + secondFactura),
		"cdr", `answers "F001-3"`},
	{"false acceptance", bySQL(`UPDATE documents SET status = 'accepted', state = replace(state, 'rejected', 'accepted') WHERE status = 'rejected'`),
		"cdr", `has the code "2800"`},
	{"false rejection", onSecond(`status = 'rejected', state = replace(state, 'accepted', 'rejected')`), "cdr", `has the code "0"`},
	{"no cancellation's CDR", bySQL(`UPDATE documents SET void_cdr_id = NULL`), "cdr", "its cancellation's CDR is missing"},
	{"voided by no line", bySQL(`DELETE FROM summary_lines`), "cdr", "neither it nor a summary"},
	{"summary renamed", bySQL(`UPDATE summaries SET number = 9`), "mismatch", "its XML is that of"},
	{"summary without XML", bySQL(`DELETE FROM summary_bodies`), "orphan", "its XML is missing"},
	{"summary without CDR", bySQL(`UPDATE summaries SET cdr_id = NULL`), "cdr", "-RC-"},
	{"in no queue", onSecond(`status = 'pending', state = '{"verdict":"pending"}', cdr_id = NULL`), "orphan", "never be sent"},
	{"attempt about nothing", bySQL(`UPDATE attempts SET subject_id = 'gone' WHERE cdr IS NULL`), "orphan", "attempts.subject_id: gone"},
	{"no body", bySQL(`DELETE FROM document_bodies WHERE id = ` + secondFactura), "orphan", "its XML and its content are missing"},
	{"no series", bySQL(`DELETE FROM series WHERE name = 'FC01'`), "orphan", "its series is missing"},
	{"no company", onSecond(`company_id = 'gone'`), "orphan", "its company gone is missing"},
	{"note without original", bySQL(`UPDATE document_links SET target_id = 'gone'`), "orphan", "document_links.target_id: gone"},
	{"event without document", bySQL(`UPDATE events SET document_id = 'gone'`), "orphan", "events.document_id: gone"},
	{"index out of step", bySQL(`PRAGMA writable_schema = ON;
		UPDATE sqlite_schema SET sql = replace(sql, '(tenant', '(ruc') WHERE name = 'documents_by_tenant'`), "corrupt", "documents_by_tenant"},
}

func (in *install) verifyNames(kind, words string) {
	in.t.Helper()
	stdout, stderr, err := in.try("verify")
	for line := range strings.Lines(stdout) {
		if err != nil && strings.HasPrefix(line, kind+": ") && strings.Contains(line, words) {
			return
		}
	}
	in.t.Errorf("verify gave %v and no %s with %q:\n%s%s", err, kind, words, stdout, stderr)
}

func TestVerifyNamesEachDamage(t *testing.T) {
	t.Parallel()
	sound := newInstall(t)
	auditedShop(t, sound)
	for _, test := range damages {
		t.Run(test.name, func(t *testing.T) {
			in := sound.cloneFolder(t)
			test.damage(in)
			in.verifyNames(test.kind, test.words)
		})
	}
}

func TestVerifyFindsDamageOnPostgres(t *testing.T) {
	in := newPostgresInstall(t)
	in.fails("is empty", "verify")
	auditedShop(t, in)
	rewriteBody(">CLIENTE DE PRUEBA", ">OTRO CLIENTE")(in)
	in.execSQL(`DELETE FROM documents WHERE number = 10`)
	in.verifyNames("signature", "F001-2")
	in.verifyNames("gap", "F001-10 is missing")
	in.verifyNames("orphan", "document_bodies.id")
}
