package sign

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/beevik/etree"
	dsig "github.com/russellhaering/goxmldsig"
	"golang.org/x/text/encoding/ianaindex"
)

// ErrUnsigned means that a document has no signature where UBL keeps it.
var ErrUnsigned = errors.New("the document has no signature with a digest and a certificate in its UBLExtensions")

// maxDepth is well past any UBL. goxmldsig copies an element once for each ancestor.
const maxDepth = 32

// ReadXML parses a document in the encoding that it declares, for VerifyDocument.
func ReadXML(xml []byte) (*etree.Document, error) {
	document := etree.NewDocument()
	document.ReadSettings = etree.ReadSettings{CharsetReader: decoding, MaxDepth: maxDepth}
	if err := document.ReadFromBytes(xml); err != nil {
		return nil, fmt.Errorf("reading XML: %w", err)
	}
	dropComments(&document.Element)
	return document, nil
}

// decoding goes by IANA's names. HTML's take ISO-8859-1 for Windows-1252, which changes a digest.
func decoding(name string, input io.Reader) (io.Reader, error) {
	encoding, _ := ianaindex.IANA.Encoding(name)
	if encoding == nil {
		return nil, errors.New("unknown encoding")
	}
	return encoding.NewDecoder().Reader(input), nil
}

// dropComments removes what a digest leaves out and goxmldsig would count.
func dropComments(element *etree.Element) {
	if element.Tag == "SignedInfo" {
		return // its own canonicalisation says whether comments count
	}
	for at, child := range slices.Backward(element.Child) {
		switch child := child.(type) {
		case *etree.Comment:
			element.RemoveChildAt(at)
		case *etree.Element:
			dropComments(child)
		}
	}
}

// Verify checks a UBL document's signature against the certificate within it, and
// returns that and the DigestValue. It asks neither who issued the certificate nor
// when, and shares no code with Sign.
func Verify(xml []byte) (hash string, certificate *x509.Certificate, err error) {
	document, err := ReadXML(xml)
	if err != nil {
		return "", nil, err
	}
	return VerifyDocument(document)
}

var (
	signaturePath   = etree.MustCompilePath("*/UBLExtensions/UBLExtension/ExtensionContent/Signature")
	digestPath      = etree.MustCompilePath("SignedInfo/Reference/DigestValue")
	certificatePath = etree.MustCompilePath("KeyInfo/X509Data/X509Certificate")
)

// VerifyDocument is Verify for a document that ReadXML has parsed.
func VerifyDocument(document *etree.Document) (hash string, certificate *x509.Certificate, err error) {
	signature := document.FindElementPath(signaturePath)
	if signature == nil {
		return "", nil, ErrUnsigned
	}
	digest, embedded := signature.FindElementPath(digestPath), signature.FindElementPath(certificatePath)
	if digest == nil || embedded == nil {
		return "", nil, ErrUnsigned
	}
	der, err := base64.StdEncoding.DecodeString(withoutSpace(embedded.Text()))
	if err == nil {
		certificate, err = x509.ParseCertificate(der)
	}
	if err != nil {
		return "", nil, fmt.Errorf("reading the signature's certificate: %w", err)
	}

	validation := dsig.NewDefaultValidationContext(&dsig.MemoryX509CertificateStore{Roots: []*x509.Certificate{certificate}})
	validation.Clock = dsig.NewFakeClockAt(certificate.NotBefore)
	if _, err := validation.Validate(document.Root()); err != nil {
		return "", nil, fmt.Errorf("the signature does not match the document: %w", err)
	}
	return withoutSpace(digest.Text()), certificate, nil
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
