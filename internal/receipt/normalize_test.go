package receipt

import (
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestNormalizeGivesTheCleanSale(t *testing.T) {
	for name, test := range map[string]struct{ typed, clean string }{
		"codes": {
			`{"type":"FACTURA","series":"f001","currency":"usd","operation_type":"201","country_of_use":"us","purchase_order":"OC 12",
			  "customer":{"id_type":"RUC","id_number":"20 000 000 001"},"detraction":{"code":"37"},
			  "prepayments":[{"type":"Boleta","series":"b001"}],"lines":[{"unit":"kgm","isc":{"system":"1"}}]}`,
			`{"type":"factura","series":"F001","currency":"USD","operation_type":"0201","country_of_use":"US","purchase_order":"OC12",
			  "customer":{"id_type":"ruc","id_number":"20000000001"},"detraction":{"code":"037"},
			  "prepayments":[{"type":"boleta","series":"B001"}],"lines":[{"unit":"KGM","affectation":"10","isc":{"system":"01"}}]}`,
		},
		"defaults": {
			`{"customer":{"name":"\u200b"},"lines":[{}],"legends":[{"code":"2005"},{"code":"2012"}],
			  "dispatch_guides":[{"series":"t001"},{"series":"v001"},{"series":"0001","type":"31"}]}`,
			`{"currency":"PEN","lines":[{"unit":"NIU","affectation":"10"}],"legends":[{"code":"2005","text":"Venta realizada por emisor itinerante"},{"code":"2012"}],
			  "dispatch_guides":[{"series":"T001","type":"09"},{"series":"V001","type":"31"},{"series":"0001","type":"31"}]}`,
		},
		"a note takes currency, unit and affectation from its original": {
			`{"type":"Credit_Note","reference":{"type":"FACTURA","series":"f001"},"reason_code":"7","reason":"mal\nestado","lines":[{"line":1}]}`,
			`{"type":"credit_note","reference":{"type":"factura","series":"F001"},"reason_code":"07","reason":"mal estado","lines":[{"line":1}]}`,
		},
		"text": {
			`{"external_id":"Pen\u0303a 1","note":"a\r\nb\u2028c\u00a0d","customer":{"name":"\ufeffPEN\u0303A\tS.A.\u0000 "},
			  "lines":[{"description":"a\r\nb\rc\td\u001b\uffff 👩‍🍳"}]}`,
			`{"external_id":"Pen\u0303a 1","currency":"PEN","note":"a b c d","customer":{"name":"PEÑA S.A."},
			  "lines":[{"description":"a\nb\nc\td 👩‍🍳","unit":"NIU","affectation":"10"}]}`,
		},
	} {
		sale, want := saleFromJSON(t, test.typed), saleFromJSON(t, test.clean)
		for pass := range 2 {
			sale.Normalize()
			if diff := cmp.Diff(want, sale, comparingDecimals); diff != "" {
				t.Errorf("%s, pass %d (-want +got):\n%s", name, pass+1, diff)
			}
		}
	}
}

func TestTidyTextFitsXMLAndStaysPut(t *testing.T) {
	awkward := rapid.OneOf(rapid.Rune(), rapid.RuneFrom([]rune(" \r\n\tn\u0303\u0000\u0085\u00a0\u00ad\u2000\u200b\u2029\u202e\ufffe")))
	texts := rapid.StringOf(awkward)
	for seed := range 5000 {
		text := texts.Example(seed)
		line, paragraph := tidyLine(text), tidyParagraph(text)
		if tidyLine(line) != line || tidyParagraph(paragraph) != paragraph {
			t.Fatalf("%+q changes on a second pass", text)
		}
		unfit := func(r rune) bool {
			return unicode.IsControl(r) || unicode.IsSpace(r) && r != ' ' || r == 0xfffe || r == 0xffff
		}
		if strings.ContainsFunc(line, unfit) || line != strings.TrimSpace(line) || !norm.NFC.IsNormalString(line) {
			t.Fatalf("%+q became %+q", text, line)
		}
		if strings.NewReplacer("\n", " ", "\t", " ").Replace(paragraph) != line {
			t.Fatalf("%+q became %+q on one line and %+q on several", text, line, paragraph)
		}
	}
}

func TestTerminalColoursAreDroppedWhole(t *testing.T) {
	if got := tidyLine("\x1b[1;32mCLIENTE\x1b[0m [2m]\x1b[K"); got != "CLIENTE [2m]" {
		t.Errorf("got %q", got)
	}
}
