package rig

import (
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"runtime"
	"time"
)

const rsaSpan = 300 * time.Millisecond

// SignaturesPerSecond measures R.
func SignaturesPerSecond(key *rsa.PrivateKey) (float64, error) {
	digest := sha256.Sum256(nil)
	timed, err := Repeat(runtime.GOMAXPROCS(0), During(rsaSpan), func(int, int) error {
		_, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
		return err
	})
	return timed.Rate(), err
}
