package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/unavez/unavez/internal/backup"
	"github.com/unavez/unavez/internal/store"
)

// storageFlags say where the data is.
type storageFlags struct {
	Data      string `default:"./unavez-data" placeholder:"DIR" help:"Folder for the SQLite file and the generated master key (default ${default})."`
	Database  string `placeholder:"URL" help:"A postgres:// URL, used in place of SQLite."`
	MasterKey string `placeholder:"BASE64" help:"32 bytes that encrypt every secret. Required with --database; otherwise kept in the data folder."`
}

// open creates the database if there is none.
func (f storageFlags) open(ctx context.Context) (*store.DB, error) {
	db, err := store.Open(ctx, f.Data, f.Database)
	if err != nil {
		return nil, err
	}
	if err := backup.CheckInService(db.Read(ctx), f.Data); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// openExisting is open for commands to which an empty database would only hide a mistyped folder.
func (f storageFlags) openExisting(ctx context.Context) (*store.DB, error) {
	if f.Database == "" {
		if err := f.checkFolder(); err != nil {
			return nil, err
		}
	}
	return f.open(ctx)
}

// openUsed is openExisting for commands whose success on the wrong, empty database would mislead.
func (f storageFlags) openUsed(ctx context.Context) (*store.DB, error) {
	db, err := f.openExisting(ctx)
	if err != nil || f.Database == "" {
		return db, err
	}
	used, err := db.Read(ctx).HasAPIKeys()
	if err == nil && !used {
		err = errors.New("the PostgreSQL database in --database is empty: check its name")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (f storageFlags) checkFolder() error {
	if _, err := os.Stat(filepath.Join(f.Data, store.SQLiteFile)); errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("there is no database in %s: give the server's folder in --data, or its URL in --database", f.Data)
	}
	return nil
}
