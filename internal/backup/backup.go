// Package backup saves, restores and moves a database so that no number is issued twice.
package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/unavez/unavez/internal/disk"
	"github.com/unavez/unavez/internal/store"
)

// Write saves a data folder's database, as of one moment, in a new file. It does
// not migrate, so a backup made before an upgrade suits the older binary too.
func Write(ctx context.Context, folder, path string) error {
	source, err := store.OpenFile(databaseIn(folder))
	if err != nil {
		return err
	}
	defer source.Close()
	if err := checkFree(path, source.Path); err != nil {
		return err
	}
	if err := CheckInService(source.Queries, folder); err != nil {
		return err
	}
	return disk.Create(path, func(draft string) error {
		if err := source.Snapshot(ctx, draft); err != nil {
			return fmt.Errorf("copying the database: %w", err)
		}
		if err := setMark(draft, store.Backup); err != nil {
			return err
		}
		return checkFree(path, source.Path) // again, since copying takes a while
	})
}

func databaseIn(folder string) string { return filepath.Join(folder, store.SQLiteFile) }

// checkFree lets by an empty file, such as mktemp leaves.
func checkFree(path, database string) error {
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("the backup's folder: %w", err)
	}
	if data, err := os.Stat(filepath.Dir(database)); err == nil && os.SameFile(folder, data) && strings.HasPrefix(filepath.Base(path), store.SQLiteFile) {
		return fmt.Errorf("%s is a name that the database itself uses: choose another", path)
	}
	if info, err := os.Lstat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return fmt.Errorf("%s exists, and a backup replaces nothing: name a new file", path)
	}
	return nil
}

func setMark(path string, mark store.Mark) error {
	file, err := store.OpenFile(path)
	if err != nil {
		return err
	}
	return errors.Join(file.SetMark(mark), file.Close())
}

// CheckInService refuses a folder's database if issuing from it would repeat numbers.
func CheckInService(q store.Queries, folder string) error {
	mark, err := q.Mark()
	switch mark {
	case store.Backup:
		return fmt.Errorf("%s is a backup, and issuing from it as it is would repeat numbers: move it elsewhere and run unavez restore on it", databaseIn(folder))
	case store.Moving:
		return fmt.Errorf("the copy of %s to PostgreSQL was interrupted: run unavez copy-to-postgres again; if it finds PostgreSQL not empty, the copy is complete", folder)
	case store.Moved:
		return fmt.Errorf("the database in %s was copied to PostgreSQL, and using both would repeat numbers: give that URL in --database", folder)
	default:
		return err
	}
}
