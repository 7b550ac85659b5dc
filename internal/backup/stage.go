package backup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

// staged is a checked and migrated copy of a backup, in a folder that no server looks in.
type staged struct {
	*store.DB
	path string
	// keyring is nil if no server ever ran on the database.
	keyring *secret.Keyring
}

func stage(ctx context.Context, path, folder string) (*staged, error) {
	source, err := store.OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if err := source.Ping(); err != nil {
		return nil, fmt.Errorf("%s is not a backup of unavez, or is damaged: %w", path, err)
	}
	s := &staged{path: databaseIn(folder)}
	if err := source.Snapshot(ctx, s.path); err != nil {
		return nil, fmt.Errorf("%s is damaged, or the disk has no room for it: %w", path, err)
	}
	// Until it is marked as restored, the copy must not be served either.
	if err := setMark(s.path, store.Backup); err != nil {
		return nil, err
	}
	if s.DB, err = store.Open(ctx, folder, ""); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	damage, err := s.Read(ctx).Damage()
	if len(damage) > 0 {
		err = errors.New(damage[0])
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is damaged: %w", path, err), s.Close())
	}
	return s, nil
}

// unlock opens the keyring with any of the keys, and leaves it under the first.
func (s *staged) unlock(keys []secret.MasterKey) error {
	return s.Write(func(tx *store.Tx) error {
		wrapped, err := tx.Keyring()
		if wrapped == nil {
			return err
		}
		i := slices.IndexFunc(keys, func(key secret.MasterKey) bool { return key.Opens(wrapped) })
		if i < 0 {
			return secret.ErrWrongMasterKey
		}
		if s.keyring, err = secret.OpenKeyring(keys[i], wrapped); err != nil {
			return err
		}
		return tx.ReplaceKeyring(s.keyring.Wrap(keys[0]))
	})
}

// suitsServerOf reports whether a server that runs on another database could go on
// with this one: it holds the keyring in memory, and its queries expect a schema.
func (s *staged) suitsServerOf(ctx context.Context, other *store.File, master secret.MasterKey) bool {
	// Whatever cannot be read makes the two differ.
	wrapped, _ := other.Keyring()
	keyring, _ := secret.OpenKeyring(master, wrapped)
	theirs, _ := other.SchemaVersion()
	ours, _ := s.Read(ctx).SchemaVersion()
	theirPages, _ := other.PageSize()
	ourPages, _ := s.Read(ctx).PageSize()
	return keyring != nil && s.keyring != nil && keyring.Equal(s.keyring) && theirs == ours && theirPages == ourPages
}
