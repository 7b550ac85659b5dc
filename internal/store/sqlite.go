package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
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
func (e *sqliteEngine) reader(context.Context) session { return e.readers }

func (e *sqliteEngine) close() error {
	return errors.Join(e.readers.pool.Close(), e.sqliteWriter.close())
}

// sqliteSession prepares each statement once, since parsing costs more than running.
type sqliteSession struct {
	pool       *sql.DB
	statements sync.Map
}

func (s *sqliteSession) prepared(text string) (*sql.Stmt, error) {
	if statement, ok := s.statements.Load(text); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := s.pool.Prepare(text)
	if err != nil {
		return nil, sqliteError(err)
	}
	if earlier, ok := s.statements.LoadOrStore(text, statement); ok {
		return earlier.(*sql.Stmt), statement.Close()
	}
	return statement, nil
}

func (s *sqliteSession) query(text string, args []any, each func(row) error) error {
	statement, err := s.prepared(text)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return sqliteError(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return sqliteError(rows.Err())
}

func (s *sqliteSession) exec(text string, args []any) (int64, error) {
	statement, err := s.prepared(text)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, sqliteError(err)
	}
	return result.RowsAffected()
}

func (s *sqliteSession) send(text string, args []any) error {
	_, err := s.exec(text, args)
	return err
}

// sqliteError tells a database that cannot work now from a fault in our SQL.
func sqliteError(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN:
			return unavailable(err)
		}
	}
	return err
}
