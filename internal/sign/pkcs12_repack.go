package sign

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/x509/pkix"
	"encoding/asn1"
)

var (
	oidPBMAC1     = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 14}
	oidPBKDF2     = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 12}
	oidHMACSHA256 = asn1.ObjectIdentifier{1, 2, 840, 113549, 2, 9}
)

// repack makes a file of safes, under the cheapest MAC that the library takes (RFC 9579).
func repack(safes []contentInfo, password string) ([]byte, error) {
	content, err := asn1.Marshal(safes)
	if err != nil {
		return nil, err
	}
	hash := pkix.AlgorithmIdentifier{Algorithm: oidHMACSHA256}
	cheap := derivation{Salt: make([]byte, 16), Rounds: 1, KeyBytes: sha256.Size, Hash: hash}
	key, err := pbkdf2.Key(sha256.New, password, cheap.Salt, cheap.Rounds, cheap.KeyBytes)
	if err != nil {
		return nil, err
	}
	digest := hmac.New(sha256.New, key)
	digest.Write(content)

	var mac packedMAC
	mac.Digest.Algorithm = algorithm[pbmac1]{oidPBMAC1, pbmac1{algorithm[derivation]{oidPBKDF2, cheap}, hash}}
	mac.Digest.Value = digest.Sum(nil)
	return asn1.Marshal(packedPFX{3, packedData{oidData, content}, mac})
}

type (
	packedPFX struct {
		Version  int
		AuthSafe packedData
		MAC      packedMAC
	}
	packedData struct {
		Type    asn1.ObjectIdentifier
		Content []byte `asn1:"tag:0,explicit"`
	}
	packedMAC struct {
		Digest struct {
			Algorithm algorithm[pbmac1]
			Value     []byte
		}
		UnusedSalt []byte
	}
	pbmac1 struct {
		Derivation algorithm[derivation]
		MAC        pkix.AlgorithmIdentifier
	}
	derivation struct {
		Salt             []byte
		Rounds, KeyBytes int
		Hash             pkix.AlgorithmIdentifier
	}
	algorithm[P any] struct {
		ID         asn1.ObjectIdentifier
		Parameters P
	}
)
