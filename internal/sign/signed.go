package sign

import "bytes"

// Signed reports whether a document that Sign made bears this credential's certificate.
func (c *Credential) Signed(xml []byte) bool {
	return bytes.Contains(xml, []byte(beforeCertificate+c.certificateBase64+signatureEnd))
}
