package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// maxHeld lets a whole batch of documents share one round trip.
const maxHeld = 256

// postgresSession sends the statements it has held back together with the next one.
type postgresSession struct {
	// answering ends when the server is found to be away.
	answering context.Context
	conn      *pgx.Conn
	held      pgx.Batch
}

func (s *postgresSession) query(sql string, args []any, each func(row) error) error {
	var readErr error
	s.held.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		for readErr == nil && rows.Next() {
			readErr = each(rows)
		}
		return nil
	})
	if err := s.flush(); readErr == nil {
		return err
	}
	return readErr
}

func (s *postgresSession) exec(sql string, args []any) (affected int64, err error) {
	s.held.Queue(sql, args...).Exec(func(tag pgconn.CommandTag) error {
		affected = tag.RowsAffected()
		return nil
	})
	err = s.flush()
	return affected, err
}

func (s *postgresSession) send(sql string, args []any) (err error) {
	// Column adapters point at fields, which may change before the statement leaves.
	for i, arg := range args {
		if column, ok := arg.(driver.Valuer); ok {
			if args[i], err = column.Value(); err != nil {
				return err
			}
		}
	}
	if s.held.Queue(sql, args...); s.held.Len() < maxHeld {
		return nil
	}
	return s.flush()
}

func (s *postgresSession) commit() error {
	s.held.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		// COMMIT succeeds as a rollback if an earlier error was overlooked.
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return s.flush()
}

func (s *postgresSession) flush() error {
	ctx, cancel := context.WithTimeout(s.answering, statementTimeout)
	defer cancel()
	batch := s.held
	s.held = pgx.Batch{}
	if err := s.conn.SendBatch(ctx, &batch).Close(); err != nil {
		return postgresError(cmp.Or(context.Cause(s.answering), err))
	}
	return nil
}

// postgresError tells a database that cannot work now from a fault in our SQL.
func postgresError(err error) error {
	ourFaults := []string{"21", "22", "23", "42"} // cardinality, data, integrity, syntax
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && slices.Contains(ourFaults, failure.Code[:2]) {
		return err
	}
	return unavailable(err)
}
