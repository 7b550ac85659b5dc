package sign

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"encoding/asn1"
	"errors"
	"testing"

	"software.sslmate.com/src/go-pkcs12"
)

func TestParseCountsRoundsBeforeHashing(t *testing.T) {
	// 0x10000 rounds are the fewest that take three bytes, which leaves room to raise them in place.
	few, many := []byte{asn1.TagInteger, 3, 1, 0, 0}, []byte{asn1.TagInteger, 3, 0x7f, 0, 0}
	for _, encoder := range []*pkcs12.Encoder{pkcs12.LegacyRC2, pkcs12.Modern2023} {
		file := encode(encoder.WithIterations(0x10000), "clave")
		parts := bytes.Split(file, few)
		if len(parts) != 4 {
			t.Fatalf("found %d counts of rounds; want those of the certificates, the key and the MAC", len(parts)-1)
		}
		for i := 1; i < len(parts); i++ {
			raised := bytes.Join([][]byte{bytes.Join(parts[:i], few), bytes.Join(parts[i:], few)}, many)
			if _, err := Parse(raised, "clave"); !errors.Is(err, ErrCostly) {
				t.Errorf("count %d: got %v", i, err)
			}
		}
	}
}

// Were the hidden key read, this test would never end.
func TestParseNeverOpensAKeyWhoseRoundsAreHidden(t *testing.T) {
	type bag struct {
		Type asn1.ObjectIdentifier
		Key  struct {
			Scheme algorithm[pbes2]
			Data   []byte
		} `asn1:"tag:0,explicit"`
	}
	hidden := bag{Type: oidShroudedKeyBag}
	hidden.Key.Scheme, hidden.Key.Data = aesScheme(1<<62), make([]byte, aes.BlockSize)

	safes := must(openArchive(encode(pkcs12.Modern2023, "clave"))).safes
	safes[0] = encryptedSafe(must(asn1.Marshal([]bag{hidden})), "clave")
	if _, err := Parse(must(repack(safes, "clave")), "clave"); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

type (
	pbes2 struct {
		Derivation algorithm[saltAndRounds]
		Cipher     algorithm[[]byte]
	}
	saltAndRounds struct {
		Salt   []byte
		Rounds int64
	}
)

var zeros = make([]byte, aes.BlockSize)

func aesScheme(rounds int64) algorithm[pbes2] {
	oidPBES2, oidAES128 := asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 13}, asn1.ObjectIdentifier{2, 16, 840, 1, 101, 3, 4, 1, 2}
	return algorithm[pbes2]{oidPBES2, pbes2{algorithm[saltAndRounds]{oidPBKDF2, saltAndRounds{zeros, rounds}}, algorithm[[]byte]{oidAES128, zeros}}}
}

func encryptedSafe(bags []byte, password string) contentInfo {
	padding := aes.BlockSize - len(bags)%aes.BlockSize
	bags = append(bags, bytes.Repeat([]byte{byte(padding)}, padding)...)
	cipher.NewCBCEncrypter(must(aes.NewCipher(must(pbkdf2.Key(sha1.New, password, zeros, 1, 16)))), zeros).CryptBlocks(bags, bags)

	var encrypted struct {
		Version int
		Content struct {
			Type   asn1.ObjectIdentifier
			Scheme algorithm[pbes2]
			Data   []byte `asn1:"tag:0"`
		}
	}
	encrypted.Content.Type, encrypted.Content.Scheme, encrypted.Content.Data = oidData, aesScheme(1), bags
	return contentInfo{
		asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 6},
		asn1.RawValue{Class: asn1.ClassContextSpecific, IsCompound: true, Bytes: must(asn1.Marshal(encrypted))},
	}
}

func FuzzParse(f *testing.F) {
	f.Add(chainPEM())
	f.Add(encode(pkcs12.LegacyRC2.WithIterations(1), ""))
	f.Add(encode(pkcs12.Passwordless, ""))
	f.Fuzz(func(t *testing.T, file []byte) {
		if credential, err := Parse(file, ""); err == nil && !credential.key.PublicKey.Equal(credential.certificate.PublicKey) {
			t.Error("the key is not the certificate's")
		}
	})
}
