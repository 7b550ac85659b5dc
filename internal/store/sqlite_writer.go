package store

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// maxGroup is the most transactions that share one commit.
	maxGroup = 128
	// lockPatience is how long to wait for another process to finish writing.
	lockPatience = 5 * time.Second
)

// sqliteWriter runs the transactions that are waiting one after another and
// syncs them together. Its session has a single connection, which stays open.
type sqliteWriter struct {
	session *sqliteSession
	waiting chan *write
	// open is held for reading by every transaction, and for writing by close.
	open   sync.RWMutex
	closed bool
}

type write struct {
	change func(session) error
	err    error
	done   chan struct{}
}

func startSQLiteWriter(session *sqliteSession) *sqliteWriter {
	w := &sqliteWriter{session: session, waiting: make(chan *write, maxGroup)}
	go w.run()
	return w
}

func (w *sqliteWriter) transact(change func(session) error) error {
	w.open.RLock()
	defer w.open.RUnlock()
	if w.closed {
		return unavailable(errors.New("the database is closed"))
	}
	request := &write{change: change, done: make(chan struct{})}
	w.waiting <- request
	<-request.done
	return request.err
}

func (w *sqliteWriter) run() {
	for first := range w.waiting {
		group := []*write{first}
		for range len(w.waiting) {
			group = append(group, <-w.waiting)
		}
		err := w.commit(group)
		if err != nil {
			// This fails only if SQLite has already rolled back.
			_ = w.session.send("ROLLBACK", nil)
		}
		for _, request := range group {
			// Even a refusal may rest on a neighbour's change that is now undone.
			if err != nil {
				request.err = err
			}
			close(request.done)
		}
	}
}

func (w *sqliteWriter) commit(group []*write) error {
	if err := w.begin(); err != nil {
		return err
	}
	if len(group) == 1 {
		if err := group[0].change(w.session); err != nil {
			return err
		}
		return w.session.send("COMMIT", nil)
	}
	for _, request := range group {
		if err := w.runApart(request); err != nil {
			return err
		}
	}
	return w.session.send("COMMIT", nil)
}

func (w *sqliteWriter) begin() error {
	return whileBusy(context.Background(), lockPatience, func() error { return w.session.send("BEGIN IMMEDIATE", nil) })
}

// whileBusy tries until it gets the write lock. A busy server frees that only
// for moments, which SQLite's own ten tries a second would miss.
func whileBusy(ctx context.Context, patience time.Duration, try func() error) error {
	for deadline := time.Now().Add(patience); ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if err := try(); !isBusy(err) || time.Now().After(deadline) {
			return err
		}
	}
	return ctx.Err()
}

// runApart undoes a failed change without its neighbours. An error means the whole group is lost.
func (w *sqliteWriter) runApart(request *write) error {
	if err := w.session.send("SAVEPOINT change", nil); err != nil {
		return err
	}
	if request.err = request.change(w.session); request.err != nil {
		if err := w.session.send("ROLLBACK TO change", nil); err != nil {
			return unavailable(errors.Join(err, errors.New(request.err.Error())))
		}
	}
	return w.session.send("RELEASE change", nil)
}

func (w *sqliteWriter) close() error {
	w.open.Lock()
	defer w.open.Unlock()
	if !w.closed {
		w.closed = true
		close(w.waiting)
	}
	return w.session.pool.Close()
}
