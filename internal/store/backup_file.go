package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
)

// File is a SQLite database opened as it lies: nothing is created or migrated.
type File struct {
	Queries
	Path       string
	connection *sqliteSession
}

// OpenFile reads nothing yet, so it also opens a file that is no database.
func OpenFile(path string) (*File, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	connection, err := connectSQLite(path, 1, "fullfsync(ON)")
	if err != nil {
		return nil, err
	}
	return &File{Queries{reader: connection}, path, connection}, nil
}

func (f *File) Close() error { return f.connection.pool.Close() }

// SchemaVersion is that of the last migration applied.
func (q Queries) SchemaVersion() (int64, error) {
	return one(q, scanValue[int64], `SELECT max(version_id) FROM goose_db_version`)
}

// PageSize is that of a SQLite database. Overwrite cannot change it for one that has been served.
func (q Queries) PageSize() (int, error) { return one(q, scanValue[int], `PRAGMA page_size`) }

// Mark says whether a SQLite file may be served. Any but InService would repeat numbers.
type Mark int

const (
	InService Mark = iota
	// Backup is a copy that must go through a restore.
	Backup
	// Moving is a file whose copy in PostgreSQL may not have committed; Moved, one whose copy has.
	Moving
	Moved
)

// Mark is always InService on PostgreSQL.
func (q Queries) Mark() (Mark, error) {
	if q.postgres {
		return InService, nil
	}
	return one(q, scanValue[Mark], `PRAGMA user_version`)
}

func (f *File) SetMark(mark Mark) error {
	return f.connection.send(fmt.Sprintf(`PRAGMA synchronous = FULL; PRAGMA user_version = %d`, mark), nil)
}

// ErrInUse means that another process has the file open.
var ErrInUse = errors.New("another unavez process has the database open")

// Claim keeps every other process out until Close, or returns ErrInUse.
func (f *File) Claim() error {
	_, err := f.connection.pool.Exec(`PRAGMA busy_timeout = 200; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT`)
	if isBusy(err) {
		return ErrInUse
	}
	return err
}

// Snapshot writes the database as of one moment to a file that is empty or
// absent. It reads every row, leaves out deleted ones and holds up no writer.
func (f *File) Snapshot(ctx context.Context, to string) error {
	// An absolute path cannot be mistaken for a URI.
	to, err := filepath.Abs(to)
	if err == nil {
		_, err = f.connection.pool.ExecContext(ctx, `VACUUM INTO $1`, to)
	}
	return err
}

// Overwrite replaces the database at path, creating it if need be, with the one
// at source. It copies pages, damaged or not, in one transaction, which every
// process that has path open sees whole. If given, locked runs first, with
// writers already shut out, and may still change source.
func Overwrite(ctx context.Context, path, source string, locked func() error) error {
	if err := createPrivately(path); err != nil {
		return err
	}
	target, err := connectSQLite(path, 1, "synchronous(FULL)", "fullfsync(ON)")
	if err != nil {
		return err
	}
	defer target.pool.Close()
	connection, err := target.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	if _, err := connection.ExecContext(ctx, `PRAGMA busy_timeout = 0`); err != nil {
		return err
	}
	return connection.Raw(func(driver any) error {
		from := url.URL{Path: filepath.ToSlash(source)}
		pages, err := driver.(interface {
			NewRestore(string) (*sqlite.Backup, error)
		}).NewRestore("file:" + from.EscapedPath())
		if err != nil {
			return err
		}
		if err = lockTarget(ctx, pages); err == nil && locked != nil {
			err = locked()
		}
		if err == nil {
			_, err = pages.Step(-1)
		}
		return cmp.Or(err, pages.Finish())
	})
}

// lockTarget takes the write lock until Finish, by a step of no pages.
func lockTarget(ctx context.Context, pages *sqlite.Backup) error {
	return whileBusy(ctx, time.Minute, func() error {
		_, err := pages.Step(0)
		return err
	})
}

// Damage returns what SQLite's own check finds, up to 100 findings. PostgreSQL has no such check built in.
func (q Queries) Damage() ([]string, error) {
	if q.postgres {
		return nil, nil
	}
	return all(q, scanValue[string], `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'`)
}
