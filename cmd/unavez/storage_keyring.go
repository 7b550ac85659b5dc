package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

// keyring opens the database's keyring, making it in a new database.
func (f storageFlags) keyring(db *store.DB) (keyring *secret.Keyring, err error) {
	// On SQLite the transaction also keeps two processes from each generating a master key.
	err = db.Write(func(tx *store.Tx) error {
		wrapped, err := tx.Keyring()
		if err != nil {
			return err
		}
		master, err := f.masterKey(wrapped)
		if err != nil {
			return err
		}
		if wrapped == nil {
			if err := tx.AddKeyring(secret.NewKeyring().Wrap(master)); err != nil {
				return err
			}
			if wrapped, err = tx.Keyring(); err != nil {
				return err
			}
		}
		keyring, err = secret.OpenKeyring(master, wrapped)
		return err
	})
	return keyring, err
}

func (f storageFlags) keyFile() secret.KeyFile { return secret.KeyFileIn(f.Data) }

// masterKey returns the key meant for a wrapped keyring, which is nil in a new
// database. The caller keeps other writers away, since the key's file may change.
func (f storageFlags) masterKey(wrapped []byte) (secret.MasterKey, error) {
	if f.MasterKey != "" {
		return secret.ParseMasterKey(f.MasterKey)
	}
	if f.Database != "" {
		return secret.MasterKey{}, errors.New("--database needs --master-key, the same on every node; make one with: openssl rand -base64 32")
	}
	if err := f.keyFile().Settle(wrapped); err != nil {
		return secret.MasterKey{}, err
	}
	key, err := f.keyFile().Read()
	switch {
	case !errors.Is(err, os.ErrNotExist):
		return key, err
	case wrapped != nil:
		return key, fmt.Errorf("this database has a master key, but %s is missing: put the file back, or give the key in --master-key", f.keyFile())
	default:
		key = secret.NewMasterKey()
		return key, f.keyFile().Write(key)
	}
}
