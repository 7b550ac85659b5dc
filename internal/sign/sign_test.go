package sign

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"testing"
)

func TestSignedDocumentsVerifyUntilChanged(t *testing.T) {
	for _, lines := range []int{1, 999} {
		signed := must(issued().Sign(unsigned(lines)))
		hash, certificate, err := Verify(signed.XML)
		if err != nil || hash != signed.Hash || !certificate.Equal(issued().certificate) {
			t.Errorf("%d lines: hash %q for %q, error %v", lines, hash, signed.Hash, err)
		}
	}
	xml := must(issued().Sign(unsigned(1))).XML
	for name, change := range map[string][2]string{
		"amount":      {"18.00", "18.01"},
		"certificate": {issued().certificateBase64, authority().certificateBase64},
	} {
		if _, _, err := Verify(bytes.Replace(xml, []byte(change[0]), []byte(change[1]), 1)); err == nil {
			t.Errorf("it verifies with another %s", name)
		}
	}
	if _, _, err := Verify(unsigned(1).XML); !errors.Is(err, ErrUnsigned) {
		t.Errorf("without a signature: got %v", err)
	}
}

func TestResignChangesOnlyTheSigner(t *testing.T) {
	first := must(testCredential().Sign(unsigned(3)))
	second, err := issued().Resign(first.XML)
	if err != nil || second.Hash != first.Hash || !bytes.Equal(second.XML, must(issued().Sign(unsigned(3))).XML) {
		t.Errorf("hash %q for %q, error %v", second.Hash, first.Hash, err)
	}
	for _, xml := range [][]byte{nil, unsigned(3).XML, first.XML[:400], bytes.Replace(first.XML, []byte("18.00"), []byte("18.01"), 1)} {
		if _, err := issued().Resign(xml); !errors.Is(err, errNotAsSigned) {
			t.Errorf("got %v for %.40q", err, xml)
		}
	}
}

// Under -tags openssl, this compares the two libraries.
func TestEveryBuildSignsAsCryptoRSADoes(t *testing.T) {
	reference := *issued()
	reference.signer = reference.key
	var signers sync.WaitGroup
	for worker := range 4 {
		signers.Go(func() {
			for lines := worker; lines < 60; lines += 4 {
				if !bytes.Equal(must(issued().Sign(unsigned(lines))).XML, must(reference.Sign(unsigned(lines))).XML) {
					t.Errorf("%s differs for %d lines", Backend(), lines)
				}
			}
		})
	}
	signers.Wait()
}

func BenchmarkCryptoRSA(b *testing.B) {
	key, digest := issued().key, sha256.Sum256(nil)
	for b.Loop() {
		must(rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:]))
	}
}

func BenchmarkSignAndVerify(b *testing.B) {
	for _, lines := range []int{5, 100, 999} {
		document := unsigned(lines)
		signed := must(issued().Sign(document))
		b.Run(fmt.Sprint("sign/", lines), func(b *testing.B) {
			for b.Loop() {
				must(issued().Sign(document))
			}
		})
		parsed := must(ReadXML(signed.XML))
		b.Run(fmt.Sprint("verify/", lines), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := VerifyDocument(parsed); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
