package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	connectTimeout = 2 * time.Second
	// statementTimeout ends the wait on one connection that has gone silent.
	statementTimeout = 10 * time.Second
	defaultPoolSize  = 12
	// migrationLock is the advisory lock that nodes take in turn to migrate.
	migrationLock = 0x756e6176657a
)

// A frozen node loses its locks after five seconds, before those who wait give
// up. A commit that is not synced could hand out a number twice. A plan that is
// made while a table is small stays in use as it grows, so it must not be a scan.
const sessionSettings = `
	SET idle_in_transaction_session_timeout = '5s';
	SET lock_timeout = '8s';
	SET default_transaction_isolation = 'read committed';
	SET jit = off;
	SET enable_seqscan = off;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// A node that freezes while it migrates must not keep the others from starting.
const migrationSettings = `
	SET idle_in_transaction_session_timeout = '5s';
	SET idle_session_timeout = '5s'`

type postgresEngine struct {
	pool  *pgxpool.Pool
	watch *postgresWatch
}

func openPostgres(ctx context.Context, url string) (*postgresEngine, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's own error may quote the password.
		return nil, errors.New("the database URL is malformed: write postgres://USER:PASSWORD@HOST:PORT/NAME, percent-encoding the password")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		// The pool gives this context no deadline.
		ctx, cancel := context.WithTimeout(ctx, statementTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	if err := migratePostgres(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	config.ConnConfig.RuntimeParams["application_name"] = NewID(nodePrefix)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &postgresEngine{pool, watchPostgres(pool)}, nil
}

func migratePostgres(ctx context.Context, config *pgx.ConnConfig) error {
	// Locking on connection also covers one that replaces a broken one.
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, migrationSettings); err != nil {
			return err
		}
		_, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock)
		return err
	}))
	defer db.Close() // which also releases the lock
	db.SetMaxOpenConns(1)
	if err := db.PingContext(ctx); err != nil {
		return fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	return migrate(ctx, db, goose.DialectPostgres, "postgres")
}

// borrow lends a connection. ctx ends only the wait for one: to interrupt a
// statement would cost the connection.
func (e *postgresEngine) borrow(ctx context.Context, use func(*postgresSession) error) error {
	answering := e.watch.answering()
	patience, cancel := context.WithTimeout(answering, statementTimeout)
	stop := context.AfterFunc(ctx, cancel)
	conn, err := e.pool.Acquire(patience)
	stop()
	cancel()
	if err != nil {
		return unavailable(cmp.Or(ctx.Err(), context.Cause(answering), err))
	}
	defer func() {
		if conn.Conn().IsClosed() {
			// The pool would keep its place until the server acknowledges the close.
			conn.Hijack()
		}
		conn.Release() // which closes a connection left in a transaction
	}()
	return use(&postgresSession{answering: answering, conn: conn.Conn()})
}

func (e *postgresEngine) reader(ctx context.Context) reader { return postgresReader{e, ctx} }

func (e *postgresEngine) transact(change func(session) error) error {
	return e.borrow(context.Background(), func(s *postgresSession) error {
		s.held.Queue("BEGIN")
		err := change(s)
		if err == nil {
			err = s.commit()
		}
		if s.conn.PgConn().TxStatus() != 'I' {
			s.held = pgx.Batch{}
			_, _ = s.exec("ROLLBACK", nil)
		}
		return err
	})
}

func (e *postgresEngine) close() error {
	e.pool.Close()
	e.watch.stop()
	return nil
}

// postgresReader runs each statement on whichever connection is free.
type postgresReader struct {
	engine *postgresEngine
	ctx    context.Context
}

func (r postgresReader) query(sql string, args []any, each func(row) error) error {
	return r.engine.borrow(r.ctx, func(s *postgresSession) error { return s.query(sql, args, each) })
}
