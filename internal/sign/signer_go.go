//go:build !openssl

package sign

import (
	"crypto"
	"crypto/rsa"
)

// Backend names the library that makes signatures in this build.
func Backend() string { return "crypto/rsa" }

func newSigner(key *rsa.PrivateKey) (crypto.Signer, error) { return key, nil }
