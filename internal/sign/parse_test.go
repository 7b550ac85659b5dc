package sign

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestParseReadsPEMAsPeopleSaveIt(t *testing.T) {
	certificate, key, parent := certificatePEM(issued().certificate), keyPEM(issued().key), certificatePEM(authority().certificate)
	older := certificatePEM(certify(issued().certificate.Subject, issued().key, 1))
	windows := bytes.ReplaceAll(chainPEM(), []byte("\n"), []byte("\r\n"))
	for name, file := range map[string][]byte{
		"PKCS#1":            issued().Marshal(),
		"authority first":   chainPEM(),
		"key first":         slices.Concat(key, certificate, parent),
		"renewed":           slices.Concat(older, certificate, older, key),
		"joined on a line":  slices.Concat(bytes.TrimSpace(certificate), bytes.TrimSpace(key)),
		"with notes":        slices.Concat([]byte("Bag Attributes\n    friendlyName: Se\xf1or\n"), certificate, []byte("Key Attributes: <No Attributes>\n"), key),
		"Windows":           windows,
		"Windows, with BOM": slices.Concat([]byte("\xef\xbb\xbf"), windows),
		"Windows, UTF-16":   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)),
	} {
		t.Run(name, func(t *testing.T) { wantIssued(t, file, "not needed") })
	}
}

func TestParseNamesWhatIsWrongWithPEM(t *testing.T) {
	certificate := certificatePEM(issued().certificate)
	curve := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	keyOfSize := func(size int) []byte {
		return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: make([]byte, size)})
	}
	for name, test := range map[string]struct {
		file []byte
		want error
	}{
		"empty":         {nil, ErrUnknownFormat},
		"a ZIP":         {[]byte("PK\x03\x04"), ErrUnknownFormat},
		"too large":     {bytes.Repeat(chainPEM(), 100), ErrLargeFile},
		"no key":        {certificate, ErrNoKey},
		"a .cer file":   {issued().certificate.Raw, ErrNoKey},
		"only a key":    {keyPEM(issued().key), ErrNoCertificate},
		"another's key": {slices.Concat(certificate, keyPEM(authority().key)), ErrKeyMismatch},
		"elliptic":      {slices.Concat(certificatePEM(certify(issued().certificate.Subject, curve, 1)), keyPEM(curve)), ErrNotRSA},
		"damaged key":   {slices.Concat(certificate, keyOfSize(1200)), ErrDamagedKey},
		"huge key":      {slices.Concat(certificate, keyOfSize(50_000)), ErrLongKey},
	} {
		if _, err := Parse(test.file, ""); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestParseRefusesAShortKey(t *testing.T) {
	key := openssl(t, nil, "genrsa -out out 512")
	file := slices.Concat(key, openssl(t, key, "req -x509 -key in -subj /CN=short -out out"))
	for _, file := range [][]byte{file, export(t, file, "clave", "")} {
		if _, err := Parse(file, "clave"); !errors.Is(err, ErrShortKey) {
			t.Errorf("got %v", err)
		}
	}
}

func TestEncryptedPEMIsRefusedWithACommandThatConvertsIt(t *testing.T) {
	for _, form := range []string{"", "-traditional"} {
		key := openssl(t, keyPEM(issued().key), "rsa -in in -out out -aes256 -passout pass:clave "+form)
		file := slices.Concat(certificatePEM(issued().certificate), key)
		_, err := Parse(file, "clave")
		if !errors.Is(err, ErrEncryptedPEM) {
			t.Fatalf("got %v", err)
		}
		wantIssued(t, followAdvice(t, err, file, "-passin pass:clave -passout pass:nueva"), "nueva")
	}
}

// followAdvice runs on a file the openssl command that an error gives.
func followAdvice(t *testing.T, advice error, file []byte, passwords string) []byte {
	t.Helper()
	words := strings.Fields(strings.Split(advice.Error(), "`")[1])[1:]
	words[slices.Index(words, "-in")+1], words[slices.Index(words, "-out")+1] = "in", "out"
	return openssl(t, file, strings.Join(words, " ")+" "+passwords)
}
