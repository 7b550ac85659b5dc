// Package store holds all SQL. One set of queries runs on SQLite and PostgreSQL.
//
// Reads are methods of Queries, and changes are methods of Tx. A transaction
// that changes a company's documents or series locks the company first, so both
// engines behave as if each company had a single writer.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/unavez/unavez/internal/fault"
)

// engine is what differs between the two databases.
type engine interface {
	reader(ctx context.Context) reader
	// transact commits what change does, or nothing if it returns an error.
	transact(change func(session) error) error
	close() error
}

// reader runs queries, within a transaction or on a pool.
type reader interface {
	// query calls each once for every row.
	query(sql string, args []any, each func(row) error) error
}

// session runs the statements of a transaction.
type session interface {
	reader
	exec(sql string, args []any) (affected int64, err error)
	// send is exec for a statement whose result nobody reads. The engine may hold
	// it back to share a round trip, and then fails a later statement in its place.
	send(sql string, args []any) error
}

type row interface{ Scan(into ...any) error }

// DB is an open, migrated database.
type DB struct {
	engine   engine
	postgres bool
	signals  signals
}

// Open opens the PostgreSQL database at url or, if url is empty, the SQLite
// database in folder. It creates and migrates the schema as needed.
func Open(ctx context.Context, folder, url string) (*DB, error) {
	db := &DB{postgres: url != ""}
	var err error
	if db.postgres {
		db.engine, err = openPostgres(ctx, url)
	} else {
		db.engine, err = openSQLite(ctx, folder)
	}
	if err != nil {
		return nil, err
	}
	return db, nil
}

// Close waits for running transactions.
func (db *DB) Close() error { return db.engine.close() }

// Queries reads the database.
type Queries struct {
	reader   reader
	postgres bool
}

// Read returns the queries that run outside any transaction.
func (db *DB) Read(ctx context.Context) Queries {
	return Queries{db.engine.reader(ctx), db.postgres}
}

// Ping reports whether the database answers.
func (q Queries) Ping() error {
	_, err := one(q, scanValue[int64], `SELECT count(*) FROM keyring`)
	return err
}

// Tx is a transaction. It is not safe for concurrent use.
type Tx struct {
	Queries
	session session
	topics  []Topic
	tallies tallies
	events  map[Tenant][]*Event
}

// Write runs change in a transaction, and returns once that is durable. It takes
// no context, because a caller who hangs up must not interrupt a commit. After
// DatabaseUnavailable the transaction may or may not have committed.
//
// change must be brief and must not call Write: on SQLite, it is the only writer.
func (db *DB) Write(change func(*Tx) error) error {
	tx := &Tx{}
	err := db.engine.transact(func(s session) (err error) {
		// The writer is shared, so one caller's bug must not end it.
		defer func() {
			if reason := recover(); reason != nil {
				err = fmt.Errorf("panic in a transaction: %v\n%s", reason, debug.Stack())
			}
		}()
		guarded := &allOrNothing{session: s}
		tx.Queries, tx.session = Queries{guarded, db.postgres}, guarded
		if err := cmp.Or(change(tx), guarded.failure); err != nil {
			return err
		}
		return cmp.Or(tx.saveTallies(), tx.saveEvents())
	})
	if err == nil {
		db.signals.raise(tx.topics)
	}
	return err
}

// allOrNothing runs no statement after one has failed. The failure may have ended
// the transaction, as a full disk does on SQLite, and the next would commit alone.
type allOrNothing struct {
	session session
	failure error
}

func (s *allOrNothing) query(sql string, args []any, each func(row) error) error {
	if s.failure != nil {
		return s.failure
	}
	var readErr error
	err := s.session.query(sql, args, func(r row) error {
		readErr = each(r)
		return readErr
	})
	if readErr == nil {
		s.failure = err
	}
	return err
}

func (s *allOrNothing) exec(sql string, args []any) (affected int64, _ error) {
	if s.failure == nil {
		affected, s.failure = s.session.exec(sql, args)
	}
	return affected, s.failure
}

func (s *allOrNothing) send(sql string, args []any) error {
	if s.failure == nil {
		s.failure = s.session.send(sql, args)
	}
	return s.failure
}

func unavailable(cause error) error {
	if errors.Is(cause, context.Canceled) {
		return cause
	}
	refusal := fault.New(fault.DatabaseUnavailable, "The database did not answer. Send the same request again under the same Idempotency-Key.")
	refusal.Cause, refusal.RetryAfter = cause, time.Second
	return refusal
}
