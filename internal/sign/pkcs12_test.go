package sign

import (
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"slices"
	"testing"

	"software.sslmate.com/src/go-pkcs12"
)

func TestParseReadsWhatOpenSSLExports(t *testing.T) {
	for name, options := range map[string]string{
		"RC2-40 and 3DES": "-legacy",
		"RC2-128":         "-legacy -certpbe PBE-SHA1-RC2-128 -keypbe PBE-SHA1-RC2-128",
		"3DES":            "-certpbe PBE-SHA1-3DES -keypbe PBE-SHA1-3DES -macalg sha1",
		"AES-256":         "",
		"AES-128":         "-certpbe aes-128-cbc -keypbe aes-128-cbc -macalg sha512",
		"only a MAC":      "-certpbe NONE -keypbe NONE",
		"no MAC":          "-nomac",
	} {
		t.Run(name, func(t *testing.T) {
			file := export(t, chainPEM(), "Contraseña€1", options)
			wantIssued(t, file, "Contraseña€1")
			for _, wrong := range []string{"", "Contrasena€1"} {
				if _, err := Parse(file, wrong); !errors.Is(err, ErrWrongPassword) {
					t.Errorf("with password %q: got %v", wrong, err)
				}
			}
			wantIssued(t, export(t, chainPEM(), "", options), "")
		})
	}
}

func encode(encoder *pkcs12.Encoder, password string) []byte {
	return must(encoder.Encode(issued().key, authority().certificate, []*x509.Certificate{issued().certificate}, password))
}

func TestParseFindsTheCertificateBehindItsAuthority(t *testing.T) {
	for _, encoder := range []*pkcs12.Encoder{pkcs12.LegacyRC2, pkcs12.LegacyDES, pkcs12.Modern2023} {
		wantIssued(t, encode(encoder, "clave"), "clave")
	}
}

func TestParseTakesAccentsHoweverTheyWereEncoded(t *testing.T) {
	const composed, decomposed = "a\u00f1o", "an\u0303o"
	for name, saved := range map[string]string{
		"composed":               composed,
		"decomposed":             decomposed,
		"OpenSSL 1.0 on Linux":   "a\u00c3\u00b1o",
		"OpenSSL 1.0 on Windows": "a\u00a4o",
	} {
		t.Run(name, func(t *testing.T) {
			file := encode(pkcs12.LegacyRC2, saved)
			wantIssued(t, file, composed)
			wantIssued(t, file, decomposed)
		})
	}
	t.Run("OpenSSL 1.0 with AES", func(t *testing.T) {
		safes := must(openArchive(encode(pkcs12.Modern2023, composed))).safes
		wantIssued(t, must(repack(safes, "a\u00c3\u00b1o")), composed)
	})
}

func TestParseReadsAKeyBeforeItsCertificates(t *testing.T) {
	wantIssued(t, must(must(openArchive(encode(pkcs12.LegacyDES, "clave"))).keyFirst("clave")), "clave")
}

func TestParseNamesWhatIsWrongWithPKCS12(t *testing.T) {
	whole := encode(pkcs12.Modern2023, "clave")
	for name, test := range map[string]struct {
		file []byte
		want error
	}{
		"no key":         {export(t, chainPEM(), "clave", "-nokeys"), ErrNoKey},
		"no certificate": {export(t, chainPEM(), "clave", "-nocerts"), ErrNoCertificate},
		"another's key":  {must(pkcs12.Modern2023.Encode(authority().key, issued().certificate, nil, "clave")), ErrKeyMismatch},
		"cut short":      {whole[:len(whole)/2], ErrUnsupported},
	} {
		if _, err := Parse(test.file, "clave"); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestUnreadablePKCS12IsRefusedWithACommandThatConvertsIt(t *testing.T) {
	var outer asn1.RawValue
	must(asn1.Unmarshal(encode(pkcs12.LegacyRC2, "clave"), &outer))
	for want, file := range map[error][]byte{
		ErrBER:         slices.Concat([]byte{0x30, 0x80}, outer.Bytes, []byte{0, 0}),
		ErrUnsupported: export(t, chainPEM(), "clave", "-legacy -keypbe PBE-SHA1-RC4-128"),
	} {
		if _, err := Parse(file, "clave"); !errors.Is(err, want) {
			t.Fatalf("got %v, want %v", err, want)
		}
		wantIssued(t, followAdvice(t, want, file, "-passin pass:clave"), "")
	}
}
