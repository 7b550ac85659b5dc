package store

import (
	"database/sql"
	"errors"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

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

func isBusy(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == sqlite3.SQLITE_BUSY
}
