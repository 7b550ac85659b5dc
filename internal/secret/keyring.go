package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
)

// ErrWrongMasterKey means that another master key sealed the keyring.
var ErrWrongMasterKey = errors.New("the master key is not the one this database was set up with")

const keyringRow = "keyring"

// Keyring holds the data key and the fingerprint key.
type Keyring struct {
	keys [2 * keySize]byte
	data cipher.AEAD
}

// NewKeyring makes fresh keys.
func NewKeyring() *Keyring {
	var keys [2 * keySize]byte
	rand.Read(keys[:])
	return keyringOf(keys)
}

// OpenKeyring undoes Wrap.
func OpenKeyring(master MasterKey, wrapped []byte) (*Keyring, error) {
	keys, err := newAEAD(master[:]).Open(nil, nil, wrapped, []byte(keyringRow))
	if err != nil {
		return nil, ErrWrongMasterKey
	}
	return keyringOf([2 * keySize]byte(keys)), nil
}

func keyringOf(keys [2 * keySize]byte) *Keyring {
	return &Keyring{keys, newAEAD(keys[:keySize])}
}

func newAEAD(key []byte) cipher.AEAD {
	// Neither call can fail with a 32-byte key.
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// Wrap seals the keyring under a master key.
func (k *Keyring) Wrap(master MasterKey) []byte {
	return newAEAD(master[:]).Seal(nil, nil, k.keys[:], []byte(keyringRow))
}

// Equal reports whether two keyrings are one installation's.
func (k *Keyring) Equal(other *Keyring) bool { return hmac.Equal(k.keys[:], other.keys[:]) }

// Seal encrypts a value for one row, so that it is useless if copied to another.
func (k *Keyring) Seal(plain []byte, row string) []byte {
	return k.data.Seal(nil, nil, plain, []byte(row))
}

// Open decrypts what Seal made for the same row.
func (k *Keyring) Open(sealed []byte, row string) ([]byte, error) {
	plain, err := k.data.Open(nil, nil, sealed, []byte(row))
	if err != nil {
		return nil, fmt.Errorf("a sealed value is damaged or belongs to another row: %w", err)
	}
	return plain, nil
}

// Fingerprint is a keyed hash of data: nobody without the keyring can make one,
// or guess a password from one. Each use has its own purpose.
func (k *Keyring) Fingerprint(purpose string, data []byte) []byte {
	mac := hmac.New(sha256.New, k.keys[keySize:])
	mac.Write(append(binary.AppendUvarint(nil, uint64(len(purpose))), purpose...))
	mac.Write(data)
	return mac.Sum(nil)
}
