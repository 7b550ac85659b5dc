package delivery

import (
	"reflect"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// book is one company, locked in a transaction. It writes what moves decide.
type book struct {
	setting
	tx          *store.Tx
	company     *store.Company
	credentials *account.Credentials
	channel     channel
	hold        store.Hold
}

func (s *Service) openBook(tx *store.Tx, scope store.Scope, companyID string) (_ *book, err error) {
	b := &book{tx: tx}
	if b.company, err = tx.LockCompany(scope, companyID); err != nil {
		return nil, err
	}
	if b.credentials, err = s.Accounts.Credentials(tx.Queries, b.company); err != nil {
		return nil, err
	}
	b.channel = s.Endpoints.channel(b.company, b.credentials.Login)
	b.setting = setting{Pace: s.Pace, now: s.Now(), lookups: b.channel.lookups}
	if b.hold, err = tx.Hold(companyID); err != nil {
		return nil, err
	}
	if b.hold.CredentialsID != b.company.CredentialsID {
		err = b.saveHold(store.Hold{}, nil)
	}
	return b, err
}

// save writes a move with its events, and passes a verdict on to the documents that waited for it.
func (b *book) save(m *move) error {
	before := m.State
	if reflect.DeepEqual(before, m.next) {
		return b.tx.SaveDelivery(m.Delivery)
	}
	if err := b.tx.SaveState(m.Delivery, m.next, b.now); err != nil {
		return err
	}
	if m.pausesSeries {
		if err := b.pauseSeries(m); err != nil {
			return err
		}
	}
	switch m.next.Verdict {
	case before.Verdict:
		return nil
	case receipt.Accepted:
		return b.tx.Unblock(m.ID)
	default:
		return b.rejectDependents(m.Delivery)
	}
}

// pauseSeries leaves alone a series that a person has moved forward since the number was taken.
func (b *book) pauseSeries(m *move) error {
	moved, err := b.tx.SkippedSince(m.CompanyID, m.Name)
	if err != nil || moved {
		return err
	}
	return b.tx.PauseSeries(m.CompanyID, m.Name, m.next.Attention)
}

func (b *book) rejectDependents(target *store.Delivery) error {
	dependents, err := b.tx.LiveDependents(target.ID)
	if err != nil {
		return err
	}
	for _, dependent := range dependents {
		// Read afresh: rejecting one dependent may have rejected the next.
		d, err := b.tx.Delivery(dependent.ID)
		if err != nil {
			return err
		}
		if m := b.move(d); m.next.Verdict == receipt.Pending {
			m.reject(inferred(receipt.DependsOnRejected + target.Label() + ", which was rejected."))
			if err := b.save(m); err != nil {
				return err
			}
		}
	}
	return nil
}
