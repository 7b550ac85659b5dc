package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/unavez/unavez/internal/backup"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

type rotateMasterKeyCommand struct {
	storageFlags
	NewMasterKey string `placeholder:"BASE64" help:"The key to change to. Required with --master-key; otherwise one is generated."`
}

func (c *rotateMasterKeyCommand) Run(ctx context.Context) error {
	next, err := c.nextKey()
	if err != nil {
		return err
	}
	db, err := c.openUsed(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	var kept secret.KeyFile
	if err := db.Write(func(tx *store.Tx) (err error) {
		kept, err = c.rewrap(tx, next)
		return err
	}); err != nil {
		return err
	}
	if c.MasterKey != "" {
		fmt.Println("The master key is changed. Running nodes carry on; give each the new one in --master-key before it next starts.")
		fmt.Println("Keep the old key for as long as you keep backups made before now.")
		return nil
	}
	// This puts the new file in place, as any start would after a crash just here.
	if _, err := c.keyring(db); err != nil {
		return err
	}
	fmt.Printf("The master key is changed, and a running server carries on. Save a copy of %s.\n", c.keyFile())
	if kept != "" {
		fmt.Printf("Backups made before now need the old key, which is kept as %s.\n", kept)
	}
	return nil
}

func (c *rotateMasterKeyCommand) nextKey() (secret.MasterKey, error) {
	switch {
	case c.NewMasterKey != "":
		return secret.ParseMasterKey(c.NewMasterKey)
	case c.MasterKey != "" || c.Database != "":
		// A key that was only printed would be lost with the terminal, and the data with it.
		return secret.MasterKey{}, errors.New("give the next key in --new-master-key, and save it first; make one with: openssl rand -base64 32")
	default:
		return secret.NewMasterKey(), nil
	}
}

// rewrap seals the keyring under the next key, and returns the file that keeps the old one, if any.
func (c *rotateMasterKeyCommand) rewrap(tx *store.Tx, next secret.MasterKey) (kept secret.KeyFile, err error) {
	if err := tx.LockInstallation(); err != nil {
		return "", err
	}
	wrapped, err := tx.Keyring()
	if err != nil {
		return "", err
	} else if wrapped == nil {
		return "", errors.New("this database has no master key yet: the first unavez serve sets it")
	}
	old, err := c.masterKey(wrapped)
	switch {
	case err != nil:
		return "", err
	case old == next:
		return "", errors.New("the new master key is the same as the current one")
	case next.Opens(wrapped):
		return "", nil // an earlier run committed, and its answer was lost
	}
	keyring, err := secret.OpenKeyring(old, wrapped)
	if err == nil && c.MasterKey == "" {
		kept, err = c.keyFile().BeginRotation(old, next, backup.Stamp(time.Now()))
	}
	if err != nil {
		return "", err
	}
	return kept, tx.ReplaceKeyring(keyring.Wrap(next))
}
