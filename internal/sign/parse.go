package sign

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 100 << 10
	// minKeyBits is SUNAT's floor.
	minKeyBits = 1024
	maxKeyBits = 4096
	// maxKeyBytes holds a key of maxKeyBits. It is checked first, because the time
	// to read a key grows with the cube of its length.
	maxKeyBytes = 3000
)

const toPEM = "convert it with `openssl pkcs12 -legacy -nodes -in certificate.p12 -out certificate.pem` and upload certificate.pem"

// Parse fails with one of these. Each says how to mend the file, and none quotes it or its password.
var (
	ErrWrongPassword = errors.New("the password does not open this certificate file; use the one chosen when the file was downloaded or exported, which is not the SOL password")
	ErrNoKey         = errors.New("the file holds no private key; upload the .p12 or .pfx, or a PEM file with both the certificate and its key")
	ErrNoCertificate = errors.New("the file holds a private key but no readable certificate; upload a file with both")
	ErrKeyMismatch   = errors.New("the private key belongs to none of the file's certificates; upload the key for which the certificate was issued")
	ErrNotRSA        = errors.New("the private key is not RSA, the only kind that SUNAT takes; ask for an RSA certificate")
	ErrShortKey      = errors.New("the RSA key is shorter than SUNAT's minimum of 1024 bits; ask for a certificate of 2048 bits")
	ErrLongKey       = errors.New("the private key is longer than 4096 bits; ask for an RSA certificate of 2048 bits")
	ErrDamagedKey    = errors.New("the private key is damaged or of an unknown kind; export the file again")
	ErrEncryptedPEM  = errors.New("the PEM file's private key is encrypted; convert it with `openssl pkcs12 -export -in certificate.pem -out certificate.p12` and upload certificate.p12 with its password")
	ErrBER           = errors.New("the PKCS#12 file is in BER encoding, which cannot be read here; " + toPEM)
	ErrUnsupported   = errors.New("the PKCS#12 file is damaged, or is built or encrypted in a way that cannot be read here; " + toPEM)
	ErrCostly        = errors.New("the PKCS#12 file asks for more than 2,000,000 rounds of password hashing; " + toPEM)
	ErrLargeFile     = errors.New("the file is larger than 100 KiB, so it is not just a certificate and its key")
	ErrUnknownFormat = errors.New("the file is neither PKCS#12 (.p12, .pfx) nor PEM")
)

// Parse reads a PKCS#12 or PEM file, and picks from it the certificate of its private key.
// It does not judge the certificate's dates or its RUC. A PEM file needs no password.
func Parse(file []byte, password string) (*Credential, error) {
	if len(file) > maxFileBytes {
		return nil, ErrLargeFile
	}
	read := readPEM
	if isLongSequence := len(file) > 1 && file[0] == 0x30 && file[1] >= 0x80; isLongSequence {
		read = func(file []byte) (contents, error) { return readPKCS12(file, password) }
	}
	found, err := read(file)
	if err != nil {
		return nil, err
	}
	return found.credential()
}

// contents is what a file held.
type contents struct {
	key          crypto.PrivateKey
	certificates []*x509.Certificate
}

func (c contents) credential() (*Credential, error) {
	key, isRSA := c.key.(*rsa.PrivateKey)
	switch {
	case c.key == nil:
		return nil, ErrNoKey
	case !isRSA:
		return nil, ErrNotRSA
	case key.N.BitLen() < minKeyBits:
		return nil, ErrShortKey
	case key.N.BitLen() > maxKeyBits:
		return nil, ErrLongKey
	case len(c.certificates) == 0:
		return nil, ErrNoCertificate
	}
	// A renewal may keep the key, and a file may keep the old certificate.
	var latest *x509.Certificate
	for _, certificate := range c.certificates {
		if key.PublicKey.Equal(certificate.PublicKey) && (latest == nil || certificate.NotAfter.After(latest.NotAfter)) {
			latest = certificate
		}
	}
	if latest == nil {
		return nil, ErrKeyMismatch
	}
	return newCredential(latest, key)
}

func readPEM(file []byte) (found contents, err error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	// Joining two files may leave one's end and the other's beginning on a line.
	text = bytes.ReplaceAll(text, []byte("-----BEGIN "), []byte("\n-----BEGIN "))
	block, rest := pem.Decode(text)
	if err != nil || block == nil {
		return contents{}, ErrUnknownFormat
	}
	for ; block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "PRIVATE KEY") && found.key == nil {
			if found.key, err = readPEMKey(block); err != nil {
				return contents{}, err
			}
		} else if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			found.certificates = append(found.certificates, certificate)
		}
	}
	return found, nil
}

func readPEMKey(block *pem.Block) (key crypto.PrivateKey, err error) {
	switch {
	case block.Type == "ENCRYPTED PRIVATE KEY" || block.Headers["DEK-Info"] != "":
		return nil, ErrEncryptedPEM
	case block.Type == "EC PRIVATE KEY" || block.Type == "DSA PRIVATE KEY":
		return nil, ErrNotRSA
	case len(block.Bytes) > maxKeyBytes:
		return nil, ErrLongKey
	case block.Type == "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	default:
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	}
	if err != nil {
		return nil, ErrDamagedKey
	}
	return key, nil
}
