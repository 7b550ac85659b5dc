// Package sign reads certificates, and makes and checks enveloped XML signatures.
package sign

import (
	"bytes"
	"crypto"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
)

const (
	// Namespace is XML-DSig's. The root of an Unsigned document binds it to the prefix ds.
	Namespace = "http://www.w3.org/2000/09/xmldsig#"
	// ID is the signature's Id attribute, which cac:Signature points at.
	ID = "signature"
)

// Unsigned is a document that awaits its signature.
type Unsigned struct {
	// XML is the root element in inclusive C14N 1.0 form.
	XML []byte
	// SignatureAt is the offset in XML at which the signature goes.
	SignatureAt int
	// Namespaces are the root's declarations as XML has them, each after a space.
	// SignedInfo inherits them, so they are part of what is signed.
	Namespaces string
}

// Signed is a finished file. Its bytes must never be serialised again.
type Signed struct {
	XML []byte
	// Hash is the DigestValue.
	Hash string
}

// The fixed text of a signature, in canonical form, cut where its values go.
const (
	declaration    = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	signatureStart = `<ds:Signature Id="` + ID + `">`
	signedInfoTag  = `<ds:SignedInfo`
	beforeDigest   = `><ds:CanonicalizationMethod Algorithm="http://www.w3.org/TR/2001/REC-xml-c14n-20010315"></ds:CanonicalizationMethod>` +
		`<ds:SignatureMethod Algorithm="http://www.w3.org/2001/04/xmldsig-more#rsa-sha256"></ds:SignatureMethod>` +
		`<ds:Reference URI=""><ds:Transforms><ds:Transform Algorithm="` + Namespace + `enveloped-signature"></ds:Transform></ds:Transforms>` +
		`<ds:DigestMethod Algorithm="http://www.w3.org/2001/04/xmlenc#sha256"></ds:DigestMethod><ds:DigestValue>`
	afterDigest       = `</ds:DigestValue></ds:Reference></ds:SignedInfo>`
	beforeValue       = `<ds:SignatureValue>`
	beforeCertificate = `</ds:SignatureValue><ds:KeyInfo><ds:X509Data><ds:X509Certificate>`
	signatureEnd      = `</ds:X509Certificate></ds:X509Data></ds:KeyInfo></ds:Signature>`
)

// Sign adds an enveloped RSA-SHA256 signature. It is safe for concurrent use, and
// the same document always gives the same bytes.
func (c *Credential) Sign(document Unsigned) (Signed, error) { return c.SignOver(nil, document) }

// SignOver is Sign that reuses a buffer's memory, which must not be the document's.
func (c *Credential) SignOver(buffer []byte, document Unsigned) (Signed, error) {
	digest := sha256.Sum256(document.XML)
	hash := base64.StdEncoding.EncodeToString(digest[:])

	signedInfo := sha256.Sum256([]byte(signedInfoTag + document.Namespaces + beforeDigest + hash + afterDigest))
	value, err := c.signer.Sign(nil, signedInfo[:], crypto.SHA256)
	if err != nil {
		return Signed{}, fmt.Errorf("signing: %w", err)
	}

	signature := signatureStart + signedInfoTag + beforeDigest + hash + afterDigest +
		beforeValue + base64.StdEncoding.EncodeToString(value) + beforeCertificate + c.certificateBase64 + signatureEnd
	xml := slices.Grow(buffer[:0], len(declaration)+len(document.XML)+len(signature))
	xml = append(append(xml, declaration...), document.XML[:document.SignatureAt]...)
	xml = append(append(xml, signature...), document.XML[document.SignatureAt:]...)
	return Signed{XML: xml, Hash: hash}, nil
}

var errNotAsSigned = errors.New("the document is not as this program signed it")

// Resign replaces the signature of a document that Sign made. Its content and Hash stay the same.
func (c *Credential) Resign(xml []byte) (Signed, error) {
	// A cut that finds nothing leaves the old signature empty, and the last check fails.
	head, rest, _ := bytes.Cut(bytes.TrimPrefix(xml, []byte(declaration)), []byte(signatureStart))
	old, tail, _ := bytes.Cut(rest, []byte(signatureEnd))
	rootTag, _, _ := bytes.Cut(head, []byte(">"))
	_, namespaces, _ := bytes.Cut(rootTag, []byte(" "))

	signed, err := c.Sign(Unsigned{XML: slices.Concat(head, tail), SignatureAt: len(head), Namespaces: " " + string(namespaces)})
	if err != nil {
		return Signed{}, err
	}
	if !bytes.Contains(old, []byte(beforeDigest+signed.Hash+afterDigest)) {
		return Signed{}, errNotAsSigned
	}
	return signed, nil
}

// Signed reports whether a document that Sign made bears this credential's certificate.
func (c *Credential) Signed(xml []byte) bool {
	return bytes.Contains(xml, []byte(beforeCertificate+c.certificateBase64+signatureEnd))
}

// Base64 is the certificate as Sign writes it into a document.
func (c *Credential) Base64() string { return c.certificateBase64 }
