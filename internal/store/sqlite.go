package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"

	"github.com/pressly/goose/v3"
)

// SQLiteFile is the database's name within the data folder.
const SQLiteFile = "unavez.db"

// sqliteEngine has a pool of readers and one writer.
type sqliteEngine struct {
	readers *sqliteSession
	*sqliteWriter
}

func openSQLite(ctx context.Context, folder string) (*sqliteEngine, error) {
	unlock, err := LockFolder(folder)
	if err != nil {
		return nil, err
	}
	defer unlock()
	path := filepath.Join(folder, SQLiteFile)
	if err := createPrivately(path); err != nil {
		return nil, err
	}

	// FULL syncs every commit: with NORMAL, a power cut could hand out a number twice.
	writer, err := connectSQLite(path, 1, "synchronous(FULL)", "fullfsync(ON)",
		"foreign_keys(ON)", "cache_size(-16000)", "wal_autocheckpoint(2000)", "journal_size_limit(67108864)")
	if err != nil {
		return nil, err
	}
	// In this order, since WAL fixes the size. A document's body would waste up to half of a smaller page.
	if err := writer.send("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL", nil); err != nil {
		return nil, errors.Join(err, writer.pool.Close())
	}
	if err := migrate(ctx, writer.pool, goose.DialectSQLite3, "sqlite"); err != nil {
		return nil, errors.Join(err, writer.pool.Close())
	}
	// From here on the writer waits for the lock itself.
	if err := writer.send("PRAGMA busy_timeout = 0", nil); err != nil {
		return nil, errors.Join(err, writer.pool.Close())
	}
	readers, err := connectSQLite(path, 2+runtime.GOMAXPROCS(0), "query_only(ON)")
	if err != nil {
		return nil, errors.Join(err, writer.pool.Close())
	}
	return &sqliteEngine{readers, startSQLiteWriter(writer)}, nil
}

func connectSQLite(path string, connections int, pragmas ...string) (*sqliteSession, error) {
	options := url.Values{"_pragma": append([]string{"busy_timeout(5000)", "temp_store(MEMORY)"}, pragmas...)}
	file := url.URL{Path: filepath.ToSlash(path)}
	pool, err := sql.Open("sqlite", "file:"+file.EscapedPath()+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return &sqliteSession{pool: pool}, nil
}

// reader ignores the context: queries are short, and watching one costs a goroutine each.
func (e *sqliteEngine) reader(context.Context) reader { return e.readers }

func (e *sqliteEngine) close() error {
	return errors.Join(e.readers.pool.Close(), e.sqliteWriter.close())
}
