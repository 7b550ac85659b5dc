package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// LockFolder creates a data folder if need be, and makes any process that would open its database wait.
func LockFolder(folder string) (unlock func() error, err error) {
	if err := makePrivateFolder(folder); err != nil {
		return nil, fmt.Errorf("creating the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(folder, SQLiteFile)+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("locking the data folder: %w", err)
	}
	return lock.Unlock, nil
}

// makePrivateFolder leaves alone a folder that already holds something, which may be shared on purpose.
func makePrivateFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err == nil && len(entries) == 0 {
		_ = os.Chmod(folder, 0o700) // a mounted volume may not be ours, and each file is private anyway
	}
	return err
}

// createPrivately makes the file before SQLite does, which would let everyone read it.
// An existing file is left unopened, since closing it would drop this process's locks.
func createPrivately(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
