// Package issuing turns a sale into a numbered, signed and stored document, in
// one transaction with the answer to its Idempotency-Key.
//
// Numbers without gaps must be taken inside that transaction, and the signature
// covers the number. To keep every core signing all the same, one writer takes
// whichever sales are waiting and issues them together, while the other cores
// sign for that batch and the next.
package issuing

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/together"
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
	// Cores is how many documents may be signed at once. Zero counts as one.
	Cores int

	line together.Line[*request]
	// Only the writer uses these. lastBooks serve for guessing, and decide nothing.
	signers   *signers
	lastBooks map[address]*book
}

// request is a sale that waits for the writer.
type request struct {
	claim *idempotency.Claim
	draft

	// body, or else stop, is what the last batch made of it.
	body jsontext.Value
	stop error
	done chan error
}

// Issue returns the new document once it is durable. It waits for that even if
// the caller has gone, so that the key stays in progress until its fate is known.
func (s *Service) Issue(claim *idempotency.Claim, sale input.Body[receipt.Sale]) (jsontext.Value, error) {
	if len(s.line.Waiting()) >= maxWaiting {
		return nil, fault.Busy()
	}
	sale.Value.NormalizeLinks()
	r := &request{claim: claim, draft: draft{sale: sale}, done: make(chan error, 1)}
	s.line.Join(r, s.issueBatch)
	if err := <-r.done; err != nil {
		return nil, err
	}
	return r.body, nil
}

// issueBatch answers what is waiting, except the sales that must first see a
// neighbour's outcome. It never waits for more.
func (s *Service) issueBatch() {
	if s.signers == nil {
		s.signers = newSigners(s.Cores)
	}
	var deferred []*request
	together.Commit(s.line.Take(len(firstBatch(s.line.Waiting()))), s.write, func(r *request, err error) {
		if err = cmp.Or(err, r.stop); errors.Is(err, errDeferred) {
			deferred = append(deferred, r)
		} else {
			r.done <- err
		}
	})
	s.line.PutBack(deferred)
}

func (s *Service) write(requests []*request) error {
	return s.DB.Write(func(tx *store.Tx) error { return (&batch{Service: s, tx: tx}).issue(requests) })
}

// firstBatch returns as many of the waiting sales as one batch takes.
func firstBatch(waiting []*request) []*request {
	count, lines := 0, 0
	for count < min(len(waiting), maxBatchSales) && lines < maxBatchLines {
		lines += len(waiting[count].sale.Value.Lines)
		count++
	}
	return waiting[:count]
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
	books, err := s.openBooks(q, []*store.Company{company}, s.Now())
	if err != nil {
		return nil, err
	}
	setting, err := books[company.Scope()].settingFor(q, &sale.Value)
	if err != nil {
		return nil, err
	}
	return compute(&sale, setting)
}
