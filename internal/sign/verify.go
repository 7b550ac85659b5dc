package sign

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/beevik/etree"
	dsig "github.com/russellhaering/goxmldsig"
	"golang.org/x/net/html/charset"
)

// ErrUnsigned means that a document has no signature where UBL keeps it.
var ErrUnsigned = errors.New("the document has no signature with a digest and a certificate in its UBLExtensions")

// ReadXML parses a document in the encoding that it declares, for VerifyDocument.
func ReadXML(xml []byte) (*etree.Document, error) {
	document := etree.NewDocument()
	document.ReadSettings.CharsetReader = charset.NewReaderLabel
	if err := document.ReadFromBytes(xml); err != nil {
		return nil, fmt.Errorf("reading XML: %w", err)
	}
	return document, nil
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

// VerifyDocument is Verify for a document that is already parsed.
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
