package delivery

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// change makes a person's move on a document, and answers with the document.
func (s *Service) change(claim *idempotency.Claim, id string, decide func(*book, *move) error) (jsontext.Value, error) {
	return idempotency.Commit(claim, func(tx *store.Tx) (jsontext.Value, string, error) {
		found, err := tx.Document(claim.Caller.Scope, id)
		if err != nil {
			return nil, "", err
		}
		b, err := s.openBook(tx, claim.Caller.Scope, found.CompanyID)
		if err != nil {
			return nil, "", err
		}
		d, err := tx.Delivery(id)
		if err != nil {
			return nil, "", err
		}
		m := b.move(d)
		if err := decide(b, m); err != nil {
			return nil, "", err
		}
		if err := b.save(m); err != nil {
			return nil, "", err
		}
		tx.Signal(store.DocumentsDue)
		shown, err := s.View.Document(&d.Document)
		return shown, d.CompanyID, err
	})
}

// Retry tries SUNAT again now for a document, and ends its company's wait for a person.
// A sending that is under way keeps its lease, so no second one starts beside it.
func (s *Service) Retry(claim *idempotency.Claim, id string) (jsontext.Value, error) {
	return s.change(claim, id, func(b *book, m *move) error {
		m.retry()
		if m.Queue == store.Summarized {
			if err := b.hastenSummary(m.HolderID); err != nil {
				return err
			}
		}
		return b.resume()
	})
}

// RetryCompany tries SUNAT again now for all that a company has waiting.
func (s *Service) RetryCompany(claim *idempotency.Claim, companyID string) (jsontext.Value, error) {
	return idempotency.Commit(claim, func(tx *store.Tx) (view.Company, string, error) {
		b, err := s.openBook(tx, claim.Caller.Scope, companyID)
		if err != nil {
			return view.Company{}, "", err
		}
		if err := b.resume(); err != nil {
			return view.Company{}, "", err
		}
		return view.CompanyOf(b.company), companyID, b.hasten(b.now, store.ToSend, store.ToAsk, store.ToReport, store.ToVoid)
	})
}

// front is before every other row's turn.
var front = time.UnixMilli(0)

// retry puts the document first in its queue. An unconfirmed one is sent again, since asking has not helped.
func (m *move) retry() {
	if m.unconfirmed() && m.Queue == store.ToAsk {
		m.resend(0)
	}
	dated := m.Queue.SharesSummary() && m.IssueDate.Start().After(m.now)
	if m.Queue != "" && !dated {
		m.NextAttemptAt = front
	}
}

func (b *book) hastenSummary(id string) error {
	summary, err := b.tx.Summary(b.company.Scope(), id)
	if err != nil {
		return err
	}
	summary.NextAttemptAt = front
	return b.tx.SaveSummary(summary, b.now)
}
