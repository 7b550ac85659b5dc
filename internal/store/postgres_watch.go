package store

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	beatInterval = 500 * time.Millisecond
	pingTimeout  = 1500 * time.Millisecond
	// nodePrefix begins the application_name that all of one process's connections share.
	nodePrefix = "unavez"
)

// evictStalledNodes ends every transaction of a node that has left one waiting
// for four seconds. PostgreSQL's idle time-out is not enough: it does not run
// while a batch is half sent, and it would give each of a frozen node's queued
// transactions five more seconds with the lock.
const evictStalledNodes = `
	WITH working AS (
		SELECT pid, application_name, wait_event, backend_xid, state_change FROM pg_stat_activity
		WHERE datname = current_database() AND usename = session_user AND xact_start IS NOT NULL
			AND starts_with(application_name, '` + nodePrefix + `_'))
	SELECT pg_terminate_backend(pid) FROM working WHERE pid <> pg_backend_pid() AND application_name IN (
		SELECT application_name FROM working WHERE state_change < now() - interval '4 seconds'
			AND (wait_event = 'ClientRead' OR wait_event = 'ClientWrite' AND backend_xid IS NOT NULL))`

// postgresWatch tells a server that is away from a statement that is slow, on a
// connection of its own. Without it, every request would wait out its time-out.
type postgresWatch struct {
	pool    *pgxpool.Pool
	conn    *pgx.Conn
	current atomic.Pointer[uptime]
	stop    func()
}

// uptime is a stretch of time in which the server answers.
type uptime struct {
	context.Context
	end context.CancelCauseFunc
}

func watchPostgres(pool *pgxpool.Pool) *postgresWatch {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	w := &postgresWatch{pool: pool, stop: func() { cancel(); <-done }}
	w.resume()
	go func() {
		defer close(done)
		w.run(ctx)
	}()
	return w
}

// answering returns a context that ends, or has ended, when the server is found to be away.
func (w *postgresWatch) answering() context.Context { return w.current.Load().Context }

func (w *postgresWatch) resume() {
	if last := w.current.Load(); last == nil || last.Err() != nil {
		ctx, end := context.WithCancelCause(context.Background())
		w.current.Store(&uptime{ctx, end})
	}
}

func (w *postgresWatch) run(ctx context.Context) {
	beat := time.NewTicker(beatInterval)
	defer beat.Stop()
	for {
		select {
		case <-ctx.Done():
			if w.conn != nil {
				_ = w.conn.Close(context.Background()) // nothing is lost with it
			}
			return
		case <-beat.C:
		}
		if w.conn != nil {
			w.ping()
		}
		if w.conn == nil {
			w.connect(ctx)
		}
	}
}

func (w *postgresWatch) ping() {
	ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
	defer cancel()
	// A refusal is an answer too, so only a broken connection matters.
	if _, _ = w.conn.Exec(ctx, evictStalledNodes); w.conn.IsClosed() {
		w.conn = nil
		w.pool.Reset() // whatever broke this connection has likely broken those
	}
}

func (w *postgresWatch) connect(ctx context.Context) {
	conn, err := pgx.ConnectConfig(ctx, w.pool.Config().ConnConfig)
	w.conn = conn
	if _, answered := errors.AsType[*pgconn.PgError](err); err != nil && !answered {
		w.current.Load().end(fmt.Errorf("PostgreSQL is away: %v", err))
	}
	// Requests are turned away only during silence. Other failures are quick, and each may try its luck.
	if failure, ok := errors.AsType[net.Error](err); !ok || !failure.Timeout() {
		w.resume()
	}
}
