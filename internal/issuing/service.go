// Package issuing turns a sale into a numbered, signed and stored document, in
// one transaction with the answer to its Idempotency-Key.
//
// Numbers without gaps must be taken, and so signed, inside that transaction.
// To keep every core signing all the same, one writer takes whichever sales are
// waiting and issues them together.
package issuing

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const (
	// maxWaiting is about a second of signing on a small machine.
	maxWaiting = 2048
	// A batch stops growing at either bound, so that other writers soon get their turn.
	maxBatchSales = 64
	maxBatchLines = 8000
)

// Service issues documents.
type Service struct {
	DB       *store.DB
	Accounts *account.Service
	View     view.Renderer
	Rates    *receipt.Rates
	// MailIn lists the environments whose buyers get their document by mail.
	MailIn []store.Environment
	Now    func() time.Time

	mutex   sync.Mutex
	waiting []*request
	writing bool
}

// request is a sale that waits for the writer.
type request struct {
	claim *idempotency.Claim
	sale  input.Body[receipt.Sale]

	body jsontext.Value
	err  error
	done chan struct{}
}

func (r *request) answer(body jsontext.Value, err error) {
	r.body, r.err = body, err
	close(r.done)
}

// Issue returns the new document once it is durable. It waits for that even if
// the caller has gone, so that the key stays in progress until its fate is known.
func (s *Service) Issue(claim *idempotency.Claim, sale input.Body[receipt.Sale]) (jsontext.Value, error) {
	sale.Value.NormalizeLinks()
	r := &request{claim: claim, sale: sale, done: make(chan struct{})}
	s.mutex.Lock()
	if len(s.waiting) >= maxWaiting {
		s.mutex.Unlock()
		return nil, fault.Busy()
	}
	s.waiting = append(s.waiting, r)
	if !s.writing {
		s.writing = true
		go s.write()
	}
	s.mutex.Unlock()
	<-r.done
	return r.body, r.err
}

// write runs until nothing is waiting.
func (s *Service) write() {
	var deferred []*request
	for {
		requests := s.take(deferred)
		if len(requests) == 0 {
			return
		}
		deferred = s.commit(requests)
	}
}

// take returns the next batch: the deferred requests, and what is waiting. It never waits for more.
func (s *Service) take(deferred []*request) []*request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	count, lines := 0, 0
	for count < len(s.waiting) && len(deferred)+count < maxBatchSales && lines < maxBatchLines {
		lines += len(s.waiting[count].sale.Value.Lines)
		count++
	}
	requests := append(deferred, s.waiting[:count]...)
	s.waiting = slices.Delete(s.waiting, 0, count)
	s.writing = len(requests) > 0
	return requests
}

// commit answers the requests, except those that must wait to see a neighbour's outcome.
func (s *Service) commit(requests []*request) (deferred []*request) {
	b := &batch{Service: s}
	err := s.DB.Write(func(tx *store.Tx) error { return b.issue(tx, requests) })
	for i, r := range requests {
		switch {
		case fault.Is(err, fault.Internal) && len(requests) > 1:
			// One sale may have broken the batch, so each gets a transaction of its own.
			s.commit([]*request{r})
		case err != nil:
			r.answer(nil, err)
		case errors.Is(b.entries[i].stop, errDeferred):
			deferred = append(deferred, r)
		default:
			r.answer(b.entries[i].body, b.entries[i].stop)
		}
	}
	return deferred
}

// Preview returns the document that issuing would make, without a number, and spends nothing.
func (s *Service) Preview(ctx context.Context, scope store.Scope, sale input.Body[receipt.Sale]) (*receipt.Document, error) {
	q := s.DB.Read(ctx)
	sale.Value.NormalizeLinks()
	companyID, err := account.CompanyID(q, scope, sale.Value.CompanyID)
	if err != nil {
		return nil, s.withoutCompany(&sale, err)
	}
	company, err := q.Company(scope, companyID)
	if err != nil {
		return nil, err
	}
	book, err := s.openBook(q, company, s.Now())
	if err != nil {
		return nil, err
	}
	setting, err := book.settingFor(q, &sale.Value)
	if err != nil {
		return nil, err
	}
	return compute(&sale, setting)
}
