package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	connectTimeout = 2 * time.Second
	// statementTimeout ends the wait for a server that has gone silent.
	statementTimeout = 10 * time.Second
	defaultPoolSize  = 12
	// migrationLock is the advisory lock that nodes take in turn to migrate.
	migrationLock = 0x756e6176657a
)

// A frozen node loses its locks after five seconds, before those who wait give
// up. A commit that is not synced could hand out a number twice.
const sessionSettings = `
	SET idle_in_transaction_session_timeout = '5s';
	SET lock_timeout = '8s';
	SET default_transaction_isolation = 'read committed';
	SET jit = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

type postgresEngine struct{ pool *pgxpool.Pool }

func openPostgres(ctx context.Context, url string) (*postgresEngine, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's own error may quote the password.
		return nil, errors.New("the database URL is malformed: write postgres://USER:PASSWORD@HOST:PORT/NAME, percent-encoding the password")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	if err := migratePostgres(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	return &postgresEngine{pool}, err
}

func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	db := stdlib.OpenDB(*config)
	defer db.Close() // which also releases the lock
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	return migrate(ctx, db, goose.DialectPostgres, "postgres")
}

func (e *postgresEngine) reader(ctx context.Context) session {
	return &postgresSession{ctx: ctx, conn: e.pool}
}

func (e *postgresEngine) transact(change func(session) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), statementTimeout)
	defer cancel()
	conn, err := e.pool.Acquire(ctx)
	if err != nil {
		return unavailable(err)
	}
	defer conn.Release() // which closes a connection left in a transaction
	s := &postgresSession{ctx: context.Background(), conn: conn}
	s.held.Queue("BEGIN")
	if err = change(s); err == nil {
		err = s.commit()
	}
	if conn.Conn().PgConn().TxStatus() != 'I' {
		s.held = pgx.Batch{}
		_, _ = s.exec("ROLLBACK", nil)
	}
	return err
}

func (e *postgresEngine) close() error {
	e.pool.Close()
	return nil
}

// postgresSession sends the statements it has held back together with the next one.
type postgresSession struct {
	ctx  context.Context
	conn interface {
		SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
	}
	held pgx.Batch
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

func (s *postgresSession) send(sql string, args []any) error {
	s.held.Queue(sql, args...)
	return nil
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
	ctx, cancel := context.WithTimeout(s.ctx, statementTimeout)
	defer cancel()
	batch := s.held
	s.held = pgx.Batch{}
	return postgresError(s.conn.SendBatch(ctx, &batch).Close())
}

// postgresError tells a database that cannot work now from a fault in our SQL.
func postgresError(err error) error {
	if err == nil {
		return nil
	}
	ourFaults := []string{"21", "22", "23", "42"} // cardinality, data, integrity, syntax
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && slices.Contains(ourFaults, failure.Code[:2]) {
		return err
	}
	return unavailable(err)
}
