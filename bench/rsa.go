package main

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"runtime"
	"time"
)

const rsaSpan = 300 * time.Millisecond

// signaturesPerSecond measures R.
func signaturesPerSecond(key *rsa.PrivateKey) (float64, error) {
	digest := sha256.Sum256(nil)
	timed, err := repeat(runtime.GOMAXPROCS(0), during(rsaSpan), func(int, int) error {
		_, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
		return err
	})
	return timed.rate(), err
}
