package sign

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Credential is a certificate and its private key.
type Credential struct {
	certificate       *x509.Certificate
	certificateBase64 string
	key               *rsa.PrivateKey
	signer            crypto.Signer
}

func newCredential(certificate *x509.Certificate, key *rsa.PrivateKey) (*Credential, error) {
	key.Precompute()
	signer, err := newSigner(key)
	if err != nil {
		return nil, err
	}
	return &Credential{certificate, base64.StdEncoding.EncodeToString(certificate.Raw), key, signer}, nil
}

// testMark is the organisational unit by which SelfSigned's certificates are known.
const testMark = "unavez test certificate"

// SelfSigned makes a credential for the test environment, valid for ten years.
func SelfSigned(ruc, legalName string, now time.Time) (*Credential, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, fmt.Errorf("making a test key: %w", err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{
			CommonName:         fmt.Sprintf("%.64s", legalName), // X.509's limit
			OrganizationalUnit: []string{ruc, testMark},
			Country:            []string{"PE"},
		},
		NotBefore: now.AddDate(0, 0, -30), // documents may be dated some days back
		NotAfter:  now.AddDate(10, 0, 0),
		KeyUsage:  x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("making a test certificate: %w", err)
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("reading the test certificate: %w", err)
	}
	return newCredential(certificate, key)
}

// Marshal returns the certificate and the key, unencrypted, as PEM.
func (c *Credential) Marshal() []byte {
	return slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.certificate.Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(c.key)}),
	)
}

// Unmarshal reads what Marshal wrote. It costs about as much as a signature, so keep the result.
func Unmarshal(data []byte) (*Credential, error) {
	certificateBlock, rest := pem.Decode(data)
	keyBlock, _ := pem.Decode(rest)
	if keyBlock == nil {
		return nil, errors.New("not a stored credential")
	}
	certificate, err := x509.ParseCertificate(certificateBlock.Bytes)
	if err != nil {
		return nil, err
	}
	key, err := x509.ParsePKCS1PrivateKey(keyBlock.Bytes)
	if err != nil {
		return nil, err
	}
	return newCredential(certificate, key)
}

// Subject names the certificate's holder for people to read.
func (c *Credential) Subject() string {
	var parts []string
	for _, name := range c.certificate.Subject.Names {
		// pkix gives the label, but would give in hex the value of one such as organizationIdentifier.
		label, _, _ := strings.Cut(pkix.RDNSequence{{name}}.String(), "=")
		parts = append(parts, fmt.Sprintf("%s=%v", label, name.Value))
	}
	return strings.Join(parts, ", ")
}

func (c *Credential) NotBefore() time.Time { return c.certificate.NotBefore }
func (c *Credential) ExpiresAt() time.Time { return c.certificate.NotAfter }

// IsTest reports whether SelfSigned made the certificate.
func (c *Credential) IsTest() bool {
	return slices.Contains(c.certificate.Subject.OrganizationalUnit, testMark)
}

// rucHolders are the parts of a subject that may name the taxpayer, the most
// exact first: a serial number or common name may be its representative's.
var rucHolders = []asn1.ObjectIdentifier{
	{2, 5, 4, 97}, // organizationIdentifier, as NTRPE-20000000001
	{2, 5, 4, 11}, // organizationalUnit
	{2, 5, 4, 10}, // organization
	{2, 5, 4, 5},  // serialNumber
	{2, 5, 4, 3},  // commonName
	{2, 5, 4, 13}, // description
}

var rucInText = regexp.MustCompile(`(?i)(?:\b|RUC_?)((?:10|15|16|17|20)\d{9})\b`)

// RUC returns the taxpayer that the certificate names, or "" if it names none.
func (c *Credential) RUC() string {
	for _, holder := range rucHolders {
		for _, name := range c.certificate.Subject.Names {
			text, _ := name.Value.(string)
			if match := rucInText.FindStringSubmatch(text); match != nil && name.Type.Equal(holder) {
				return match[1]
			}
		}
	}
	return ""
}
