package delivery

import (
	"slices"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// weigh lets a call's result place, prolong or end the company's hold.
func (b *book) weigh(r result) error {
	if r.credentialsID != b.company.CredentialsID {
		return nil
	}
	hold := b.nextHold(b.hold, r, b.company.Issuer.RUC)
	switch {
	case hold.Cause == b.hold.Cause:
		return b.saveHold(hold, nil)
	case hold.Cause == store.Unfit:
		return b.saveHold(hold, issuerUnfit(r.ruling().answer))
	default:
		return b.saveHold(hold, troubleWith(r))
	}
}

// saveHold replaces the company's hold, giving the company any attention. When a
// hold ends, so do its attention and the waits that its rows earned under it.
func (b *book) saveHold(hold store.Hold, attention *receipt.Attention) error {
	if hold == b.hold {
		return nil
	}
	ends := b.hold.Cause != "" && hold.Cause == ""
	b.hold = hold
	if err := b.tx.SaveHold(b.company.ID, hold); err != nil {
		return err
	}
	if attention != nil {
		return b.tx.SaveCompanyAttention(b.company, attention, b.now)
	}
	if !ends {
		return nil
	}
	if a := b.company.Attention; a != nil && (a.Code == receipt.CredentialsRefused || a.Code == receipt.IssuerUnfit) {
		if err := b.tx.SaveCompanyAttention(b.company, nil, b.now); err != nil {
			return err
		}
	}
	return b.hasten(b.now.Add(b.Backoff.Min), store.ToSend, store.ToAsk)
}

// hasten makes what waits in some of the company's queues due by a time.
func (b *book) hasten(by time.Time, queues ...store.Queue) error {
	heads, err := b.tx.Heads(b.company.ID, b.now)
	for _, head := range heads {
		if err == nil && slices.Contains(queues, head.Queue) {
			err = b.tx.Hasten(head, by.Add(-b.sharing(head.Queue)), receipt.DateOf(b.now))
		}
	}
	return err
}

// resume ends a hold that waits for a person, and has any other probe now.
func (b *book) resume() error {
	hold := b.hold
	if hold.Cause == store.Unfit {
		hold = store.Hold{}
	} else if probes(hold) {
		hold.ProbeAt = b.now
	}
	return b.saveHold(hold, nil)
}
