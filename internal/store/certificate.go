package store

import (
	"bytes"
	"errors"
	"slices"
)

// A certificate is larger than all the rest of a small document once packed, so
// it is kept once for each upload. Text in XML is escaped, and cannot imitate these.
var (
	certificateStart = []byte("<ds:X509Certificate>")
	certificateEnd   = []byte("</ds:X509Certificate>")
)

// AddCertificate keeps for ever the text that some credentials put in the XML that they sign.
func (tx *Tx) AddCertificate(credentialsID, base64 string) error {
	return tx.send(`INSERT INTO certificates (credentials_id, base64) VALUES ($1, $2)`, credentialsID, base64)
}

// PackSigned packs a document's XML without its certificate, which must be the
// one added for the document's CredentialsID.
func PackSigned(xml []byte) Packed {
	start, end := bytes.Index(xml, certificateStart), bytes.Index(xml, certificateEnd)
	if start < 0 || end < start {
		return Pack(xml)
	}
	return Pack(xml[:start+len(certificateStart)], xml[end:])
}

// SignedXML is a document's XML as it is stored.
type SignedXML struct {
	rest        Packed
	certificate []byte
}

const signedXMLColumns = `(SELECT xml FROM document_bodies WHERE document_bodies.id = documents.id),
	(SELECT base64 FROM certificates WHERE certificates.credentials_id = documents.credentials_id)`

// fields are where signedXMLColumns are read into.
func (s *SignedXML) fields() []any { return []any{(*[]byte)(&s.rest), &s.certificate} }

// Unpack returns the bytes that were signed.
func (s SignedXML) Unpack() ([]byte, error) {
	xml, err := s.rest.Unpack()
	_, after, _ := bytes.Cut(xml, certificateStart)
	if err != nil || !bytes.HasPrefix(after, certificateEnd) {
		return xml, err
	}
	if len(s.certificate) == 0 {
		return nil, errors.New("its certificate is missing")
	}
	return slices.Insert(xml, len(xml)-len(after), s.certificate...), nil
}
