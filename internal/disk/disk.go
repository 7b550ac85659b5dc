// Package disk writes files that survive a crash whole or not at all.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Create has fill write a draft that only this user can read, and then renames it to path.
func Create(path string, fill func(draft string) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".draft-*")
	if err != nil {
		return err
	}
	return finish(draft, fill(draft.Name()), path)
}

// Replace writes a file whose other writers the caller keeps away. That lets its
// draft have a fixed name, so that killed runs do not pile them up.
func Replace(path string, content []byte, mode fs.FileMode) error {
	draft, err := os.OpenFile(path+".part", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	return finish(draft, err, path)
}

// finish puts a draft in place, or removes it if writing it failed.
func finish(draft *os.File, failure error, path string) error {
	defer os.Remove(draft.Name())
	if err := errors.Join(failure, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return Rename(draft.Name(), path)
}

// Rename returns once the new name would outlast a power cut.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(to))
}

// SyncFolder returns once the names in a folder would outlast a power cut.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows cannot sync a folder
	return folder.Close()
}
