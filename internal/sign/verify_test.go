package sign

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"github.com/unavez/unavez/internal/testenv"
)

func TestVerifyTakesOtherSystemsDocuments(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "sunat/samples/signed"), "*.xml"))
	if len(paths) == 0 {
		t.Fatal("no signed samples")
	}
	for _, path := range paths {
		xml, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		hash, _, err := Verify(xml)
		if err != nil || !bytes.Contains(xml, []byte("DigestValue>"+hash+"<")) {
			t.Errorf("%s: hash %q, error %v", filepath.Base(path), hash, err)
		}
		if _, _, err := Verify(bytes.Replace(xml, []byte("<cbc:IssueDate>2"), []byte("<cbc:IssueDate>1"), 1)); err == nil {
			t.Errorf("%s still verifies with another date", filepath.Base(path))
		}
	}
}

func TestVerifyTakesWhatXMLSecSigns(t *testing.T) {
	xmlsec := testenv.Program(t, "xmlsec1")
	const signature = `<Signature xmlns="` + Namespace + `"><SignedInfo>
		<CanonicalizationMethod Algorithm="http://www.w3.org/TR/2001/REC-xml-c14n-20010315"/>
		<SignatureMethod Algorithm="` + Namespace + `rsa-sha1"/>
		<Reference URI=""><Transforms><Transform Algorithm="` + Namespace + `enveloped-signature"/></Transforms>
		<DigestMethod Algorithm="` + Namespace + `sha1"/><DigestValue/></Reference></SignedInfo>
		<SignatureValue/><KeyInfo><X509Data/></KeyInfo></Signature>`
	folder := t.TempDir()
	credential, template := filepath.Join(folder, "credential.pem"), filepath.Join(folder, "template.xml")
	for name, test := range map[string]struct{ encoding, content string }{
		"comments": {"UTF-8", "<!-- one --><Note>a<!-- two -->b</Note><!-- three -->"},
		"CDATA":    {"utf-8", "<Note z='1' a='\"'><![CDATA[Ñ & <b>]]></Note><Empty/>"},
		"Latin-1":  {"ISO-8859-1", "<Note>\xd1and\xfa \x93citado\x94</Note>"},
		"Windows":  {"windows-1252", "<Note>\xd1and\xfa \x93citado\x94</Note>"},
	} {
		xml := `<?xml version="1.0" encoding="` + test.encoding + `"?><Invoice xmlns="urn:example"><UBLExtensions><UBLExtension><ExtensionContent>` +
			signature + `</ExtensionContent></UBLExtension></UBLExtensions>` + test.content + `</Invoice>`
		if err := errors.Join(os.WriteFile(credential, issued().Marshal(), 0o600), os.WriteFile(template, []byte(xml), 0o600)); err != nil {
			t.Fatal(err)
		}
		signed := must(exec.Command(xmlsec, "--sign", "--privkey-pem", credential+","+credential, template).Output())
		if test.encoding == "UTF-8" {
			signed = append([]byte("\xef\xbb\xbf"), bytes.ReplaceAll(signed, []byte("\n"), []byte("\r\n"))...)
		}
		if _, _, err := Verify(signed); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestReadXMLRefusesDeepNesting(t *testing.T) {
	if _, err := ReadXML([]byte(strings.Repeat("<a>", 100) + strings.Repeat("</a>", 100))); !errors.Is(err, etree.ErrMaxDepth) {
		t.Errorf("got %v", err)
	}
}
