package store

import (
	"bytes"
	"errors"
	"slices"
)

// Body is a document's content and its signed XML. They say the same things, so
// they are packed as one text: the content, a line break and the XML.
type Body Packed

// A certificate is larger than all the rest of a small document once packed, so
// it is kept once for each upload. Text in XML is escaped, and cannot imitate these.
var (
	certificateStart = []byte("<ds:X509Certificate>")
	certificateEnd   = []byte("</ds:X509Certificate>")
	lineBreak        = []byte("\n")
)

// AddCertificate keeps for ever the text that some credentials put in the XML that they sign.
func (tx *Tx) AddCertificate(credentialsID, base64 string) error {
	return tx.send(`INSERT INTO certificates (credentials_id, base64) VALUES ($1, $2)`, credentialsID, base64)
}

// PackBody takes JSON on one line. It leaves out the XML's certificate, which
// must be the one added for the document's CredentialsID.
func PackBody(content, xml []byte) Body {
	start, end := bytes.Index(xml, certificateStart), bytes.Index(xml, certificateEnd)
	if start < 0 || end < start {
		return Body(Pack(content, lineBreak, xml))
	}
	return Body(Pack(content, lineBreak, xml[:start+len(certificateStart)], xml[end:]))
}

// Content returns the JSON of the frozen receipt.Document, with its hash and QR text.
func (b Body) Content() (content []byte, err error) {
	err = Packed(b).read(func(text []byte) {
		content, _, _ = bytes.Cut(text, lineBreak)
		content = bytes.Clone(content)
	})
	return content, err
}

// XML returns the bytes that were signed with a certificate.
func (b Body) XML(certificate []byte) ([]byte, error) {
	text, err := Packed(b).Unpack()
	_, xml, _ := bytes.Cut(text, lineBreak)
	_, after, _ := bytes.Cut(xml, certificateStart)
	if err != nil || !bytes.HasPrefix(after, certificateEnd) {
		return xml, err
	}
	if len(certificate) == 0 {
		return nil, errors.New("its certificate is missing")
	}
	return slices.Insert(xml, len(xml)-len(after), certificate...), nil
}

const (
	bodyColumn        = `(SELECT body FROM document_bodies WHERE document_bodies.id = documents.id)`
	certificateColumn = `(SELECT base64 FROM certificates WHERE certificates.credentials_id = documents.credentials_id)`
)

// DocumentXML returns the signed bytes of a document as it was read.
func (q Queries) DocumentXML(d *Document) ([]byte, error) {
	certificate, err := one(q, scanValue[[]byte], `SELECT base64 FROM certificates WHERE credentials_id = $1`, d.CredentialsID)
	if err != nil {
		return nil, err
	}
	return d.Body.XML(certificate)
}

// ReplaceSignature stores the body of a document that was never sent, signed with other credentials.
func (tx *Tx) ReplaceSignature(id, credentialsID string, body Body) error {
	if err := tx.send(`UPDATE documents SET credentials_id = $2 WHERE id = $1`, id, credentialsID); err != nil {
		return err
	}
	return tx.send(`UPDATE document_bodies SET body = $2 WHERE id = $1`, id, []byte(body))
}
