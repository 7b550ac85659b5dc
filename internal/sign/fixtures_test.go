package sign

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/testenv"
)

const ruc = "20000000001"

var now = time.Date(2027, 1, 2, 15, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	testCredential = sync.OnceValue(func() *Credential { return must(SelfSigned(ruc, "ÑANDÚ & HIJOS S.A.C.", now)) })
	// issued is a taxpayer's credential as an authority would issue it; authority is that authority's.
	issued = sync.OnceValue(func() *Credential {
		key := must(rsa.GenerateKey(rand.Reader, 2048))
		return must(newCredential(certify(pkix.Name{CommonName: "EMPRESA", OrganizationalUnit: []string{ruc}}, key, 3), key))
	})
	authority = testCredential
)

func certify(subject pkix.Name, key crypto.Signer, years int) *x509.Certificate {
	template := &x509.Certificate{Subject: subject, NotBefore: now, NotAfter: now.AddDate(years, 0, 0)}
	return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, authority().certificate, key.Public(), authority().key))))
}

func certificatePEM(certificate *x509.Certificate) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
}

func keyPEM(key crypto.PrivateKey) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})
}

// chainPEM is the issued credential behind its authority's certificate.
func chainPEM() []byte {
	return slices.Concat(certificatePEM(authority().certificate), certificatePEM(issued().certificate), keyPEM(issued().key))
}

// openssl runs a command in which the file "in" holds input, and returns the file "out".
func openssl(t *testing.T, input []byte, command string) []byte {
	t.Helper()
	run := exec.Command(testenv.Program(t, "openssl"), strings.Fields(command)...)
	run.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(run.Dir, "in"), input, 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("openssl %s: %v\n%s", command, err, output)
	}
	return must(os.ReadFile(filepath.Join(run.Dir, "out")))
}

func export(t *testing.T, input []byte, password, options string) []byte {
	t.Helper()
	return openssl(t, input, "pkcs12 -export -in in -out out -passout pass:"+password+" "+options)
}

func wantIssued(t *testing.T, file []byte, password string) {
	t.Helper()
	got, err := Parse(file, password)
	if err != nil {
		t.Fatal(err)
	}
	if !got.certificate.Equal(issued().certificate) || !got.key.Equal(issued().key) {
		t.Errorf("got the credential of %s", got.Subject())
	}
}

// unsigned is a canonical document with a number of lines.
func unsigned(lines int) Unsigned {
	const namespaces = ` xmlns="urn:example" xmlns:ds="` + Namespace + `"`
	const head = `<Invoice` + namespaces + `><UBLExtensions><UBLExtension><ExtensionContent>`
	line := `<Line><ID>1</ID><Item><Description>Ñandú &amp; "café" &lt;🦤&gt;&#xD;` + "\n" + `</Description></Item>` +
		strings.Repeat(`<Tax><Category><Amount currencyID="PEN">18.00</Amount></Category></Tax>`, 8) + `</Line>`
	xml := head + `</ExtensionContent></UBLExtension></UBLExtensions>` + strings.Repeat(line, lines) + `</Invoice>`
	return Unsigned{XML: []byte(xml), SignatureAt: len(head), Namespaces: namespaces}
}
