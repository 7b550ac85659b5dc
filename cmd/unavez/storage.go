package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

const masterKeyFile = "master.key"

// storageFlags say where the data is.
type storageFlags struct {
	Data      string `default:"./unavez-data" placeholder:"DIR" help:"Folder for the SQLite file and the generated master key (default ${default})."`
	Database  string `placeholder:"URL" help:"A postgres:// URL, used in place of SQLite."`
	MasterKey string `placeholder:"BASE64" help:"32 bytes that encrypt every secret. Required with --database; otherwise kept in the data folder."`
}

// open creates the database if there is none.
func (f storageFlags) open(ctx context.Context) (*store.DB, error) {
	return store.Open(ctx, f.Data, f.Database)
}

// openExisting is open for commands to which an empty database would only hide a mistyped folder.
func (f storageFlags) openExisting(ctx context.Context) (*store.DB, error) {
	if _, err := os.Stat(filepath.Join(f.Data, store.SQLiteFile)); f.Database == "" && errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no database in %s: give the server's folder in --data, or its URL in --database", f.Data)
	}
	return f.open(ctx)
}

// keyring opens the database's keyring, making it in a new database.
func (f storageFlags) keyring(db *store.DB) (keyring *secret.Keyring, err error) {
	// On SQLite the transaction also keeps two processes from each generating a master key.
	err = db.Write(func(tx *store.Tx) error {
		wrapped, err := tx.Keyring()
		if err != nil {
			return err
		}
		master, err := f.masterKey(wrapped == nil)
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

func (f storageFlags) masterKey(mayGenerate bool) (secret.MasterKey, error) {
	if f.MasterKey != "" {
		return secret.ParseMasterKey(f.MasterKey)
	}
	if f.Database != "" {
		return secret.MasterKey{}, errors.New("--database needs --master-key, the same on every node; make one with: openssl rand -base64 32")
	}
	path := filepath.Join(f.Data, masterKeyFile)
	key, err := secret.ReadMasterKey(path)
	switch {
	case !errors.Is(err, os.ErrNotExist):
		return key, err
	case !mayGenerate:
		return key, fmt.Errorf("this database has a master key, but %s is missing: put the file back, or give the key in --master-key", path)
	default:
		key = secret.NewMasterKey()
		return key, key.WriteFile(path)
	}
}
