// Package secret encrypts what must not lie in the database in the clear.
package secret

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

// ReadMasterKey reads a key's file.
func ReadMasterKey(path string) (MasterKey, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return MasterKey{}, err
	}
	key, err := ParseMasterKey(string(text))
	if err != nil {
		return key, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

// WriteFile saves the key where only this user can read it. The file appears
// whole and synced, or not at all.
func (k MasterKey) WriteFile(path string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".master-key-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(k.Encode() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows cannot sync a folder
	return folder.Close()
}
