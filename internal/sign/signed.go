package sign

import "bytes"

// Signed reports whether a document that Sign made bears this credential's certificate.
func (c *Credential) Signed(xml []byte) bool {
	return bytes.Contains(xml, []byte(beforeCertificate+c.certificateBase64+signatureEnd))
}

// Base64 is the certificate as Sign writes it into a document.
func (c *Credential) Base64() string { return c.certificateBase64 }
