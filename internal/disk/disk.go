// Package disk writes files that survive a crash whole or not at all.
package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// Create has fill write a draft that only this user can read, and then renames it to path.
func Create(path string, fill func(draft string) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	err = fill(draft.Name())
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return Rename(draft.Name(), path)
}

// Rename returns once the new name would outlast a power cut.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows cannot sync a folder
	return folder.Close()
}
