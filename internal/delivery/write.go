package delivery

import (
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/together"
)

// write runs a change on a locked company, in a transaction of its own.
func (s *Service) write(company store.Scope, change func(*book) error) error {
	return s.DB.Write(func(tx *store.Tx) error {
		b, err := s.openBook(tx, company, company.CompanyID)
		if err != nil {
			return err
		}
		return change(b)
	})
}

// entry is a change that waits for its company's lock.
type entry struct {
	change func(*book) error
	done   chan error
}

// writeTogether is write for the results of calls. Those of one company would only
// queue for its lock, each holding a connection, so whichever are waiting share a transaction.
func (s *Service) writeTogether(company store.Scope, change func(*book) error) error {
	results, mine := &s.lane(company.CompanyID).results, &entry{change, make(chan error, 1)}
	write := func(entries []*entry) error {
		return s.write(company, func(b *book) error {
			for _, e := range entries {
				if err := e.change(b); err != nil {
					return err
				}
			}
			return nil
		})
	}
	results.Join(mine, func() {
		together.Commit(results.Take(len(results.Waiting())), write, func(e *entry, err error) { e.done <- err })
	})
	return <-mine.done
}
