// Package secret encrypts what must not lie in the database in the clear.
package secret

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"strings"
)

const keySize = 32

// MasterKey seals the keyring and nothing else, so rotating it rewrites one row.
type MasterKey [keySize]byte

func NewMasterKey() MasterKey {
	var key MasterKey
	rand.Read(key[:])
	return key
}

// ParseMasterKey reads a key in base64.
func ParseMasterKey(text string) (MasterKey, error) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != keySize {
		return MasterKey{}, errors.New("the master key must be 32 bytes in base64; make one with: openssl rand -base64 32")
	}
	return MasterKey(raw), nil
}

// Encode is deliberately not String, so that no log line prints the key by accident.
func (k MasterKey) Encode() string { return base64.StdEncoding.EncodeToString(k[:]) }

// Opens reports whether this is the key that a keyring was wrapped with.
func (k MasterKey) Opens(wrapped []byte) bool {
	_, err := OpenKeyring(k, wrapped)
	return err == nil
}
