package ubl

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	dsig "github.com/russellhaering/goxmldsig"
	"pgregory.net/rapid"

	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/testenv"
)

func TestWriterNestsPathsAndEscapes(t *testing.T) {
	w := &writer{currency: "PEN"}
	w.open("a/b")
	w.textWith("c/d", "", attr{"unitCode", "\"<&>\t"})
	w.optional("absent", "")
	w.amount("e", 11800)
	w.integer("f", 7)
	w.text("g", "\"<&>\r\n\x00\xff\uFFFF")
	w.close()
	want := `<a><b><c><d unitCode="&quot;&lt;&amp;>&#x9;"></d></c>` +
		`<e currencyID="PEN">118.00</e><f>7</f><g>"&lt;&amp;&gt;&#xD;` + "\n\uFFFD\uFFFD\uFFFD</g></b></a>"
	if string(w.xml) != want {
		t.Errorf("got  %s\nwant %s", w.xml, want)
	}
}

func TestWriterAllocatesNothingPerElement(t *testing.T) {
	w := begin(invoiceRoot, make([]byte, 0, 1<<20))
	if allocations := testing.AllocsPerRun(100, func() {
		w.open("cac:Item/cac:Price")
		w.textWith("cbc:Name", "Ñandú & hijos", attr{"schemeID", "6"})
		w.amount("cbc:Amount", 11800)
		w.integer("cbc:ID", 123456)
		w.close()
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func writtenWithText(outer root, text string) []byte {
	w := begin(outer, nil)
	w.textWith("cbc:Note", text, attr{"languageLocaleID", text})
	return w.finish().XML
}

func TestAnyBytesAreWrittenInCanonicalForm(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\r", "\n", "\t", "]]>", "&amp;", `"`, "'", "\xff", "\xed\xa0\x80", "\uFFFE"}))
	rapid.Check(t, func(t *rapid.T) {
		xml := writtenWithText(invoiceRoot, strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""))
		parsed, err := sign.ReadXML(xml)
		if err != nil {
			t.Fatal(err)
		}
		if canonical, err := dsig.MakeC14N10RecCanonicalizer().Canonicalize(parsed.Root()); err != nil || !bytes.Equal(canonical, xml) {
			t.Fatalf("wrote %s\ncanonical %s, %v", xml, canonical, err)
		}
	})
}

func TestEveryRootIsCanonicalForLibxml(t *testing.T) {
	var text strings.Builder
	for char := range rune(0x100) {
		text.WriteRune(char)
	}
	for _, outer := range []root{invoiceRoot, creditNoteRoot, debitNoteRoot, dailyRoot, voidedRoot} {
		xml := writtenWithText(outer, text.String()+"\u2028\uFEFF🦤")
		xmllint := exec.Command(testenv.Program(t, "xmllint"), "--c14n", "-")
		xmllint.Stdin = bytes.NewReader(xml)
		if canonical, err := xmllint.Output(); err != nil || !bytes.Equal(canonical, xml) {
			t.Errorf("wrote %q\ncanonical %q, %v", xml, canonical, err)
		}
	}
}
