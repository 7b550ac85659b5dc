package issuing

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// errDeferred sends a sale to the next batch, because its answer depends on
// whether an earlier sale of this one commits.
var errDeferred = errors.New("deferred to the next batch")

// batch is the one transaction. Each step works on the entries that no earlier
// step stopped, and nothing can refuse a sale once it has a number.
type batch struct {
	*Service
	tx      *store.Tx
	now     time.Time
	entries []*entry
}

// entry is one sale on its way through a batch.
type entry struct {
	*request
	company store.Scope
	book    *book
	setting *receipt.Setting
}

func (b *batch) issue(requests []*request) error {
	for _, r := range requests {
		b.entries = append(b.entries, &entry{request: r})
	}
	steps := []func() error{b.recheckKeys, b.findCompanies, b.lockBooks, b.checkExternalIDs, b.findRelated, b.number, b.storeAll}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) going() []*entry {
	return slices.DeleteFunc(slices.Clone(b.entries), func(e *entry) bool { return e.stop != nil })
}

// each runs a step's check on one entry after another. A refusal stops that entry; a failure, the batch.
func (b *batch) each(check func(*entry) error) error {
	for _, e := range b.going() {
		e.stop = check(e)
		if e.stop != nil && !errors.Is(e.stop, errDeferred) && fault.From(e.stop).Status() >= http.StatusInternalServerError {
			return e.stop
		}
	}
	return nil
}

func (b *batch) recheckKeys() error {
	claims := make([]*idempotency.Claim, len(b.entries))
	for i, e := range b.entries {
		claims[i] = e.claim
	}
	stops, err := idempotency.Recheck(b.tx.Queries, claims)
	for i, stop := range stops {
		b.entries[i].stop = stop
	}
	return err
}

func (b *batch) findCompanies() error {
	sole := map[store.Scope]string{}
	return b.each(func(e *entry) error {
		scope, named := e.claim.Caller.Scope, e.sale.Value.CompanyID
		id, err := account.CompanyID(b.tx.Queries, scope, cmp.Or(named, sole[scope]))
		switch {
		case fault.Is(err, fault.ValidationFailed):
			e.discard()
			return b.withoutCompany(&e.sale, err)
		case err != nil:
			return err
		case !scope.Sees(id):
			return fault.Missing("company")
		case named == "":
			sole[scope] = id
		}
		e.company = store.Scope{Tenant: scope.Tenant, CompanyID: id}
		return nil
	})
}

// lockBooks asks for all companies at once, since a batch may have one for each sale.
func (b *batch) lockBooks() error {
	b.now = b.Now()
	wanted := map[store.Scope]bool{}
	for _, e := range b.going() {
		wanted[e.company] = true
	}
	if len(wanted) == 0 {
		return nil
	}
	companies, err := b.tx.LockCompanies(slices.Collect(maps.Keys(wanted)))
	if err != nil {
		return err
	}
	books, err := b.openBooks(b.tx.Queries, companies, b.now)
	if err != nil {
		return err
	}
	return b.each(func(e *entry) error {
		if e.book = books[e.company]; e.book == nil {
			return fault.Missing("company")
		}
		return nil
	})
}

func (b *batch) checkExternalIDs() error {
	var ids []store.ExternalID
	for _, e := range b.going() {
		if e.externalID() != "" {
			ids = append(ids, store.ExternalID{Company: e.company, Name: e.externalID()})
		}
	}
	holders, err := b.tx.ExternalIDHolders(ids...)
	if err != nil {
		return err
	}
	return b.each(func(e *entry) error {
		holder := holders[store.ExternalID{Company: e.company, Name: e.externalID()}]
		if holder == "" {
			return nil
		}
		refusal := fault.New(fault.ExternalIDConflict, "This external_id already has the document in document_id. Use that document; another sale needs another external_id.")
		refusal.DocumentID = holder
		return refusal
	})
}

// findRelated reads what each sale points at. Of the sales that want the same
// external id or the same document, only the first goes on in this batch.
func (b *batch) findRelated() error {
	type want struct{ companyID, externalID, documentID string }
	wanted := map[want]bool{}
	return b.each(func(e *entry) (err error) {
		if e.setting, err = e.book.settingFor(b.tx.Queries, &e.sale.Value); err != nil {
			return err
		}
		var wants []want
		if id := e.externalID(); id != "" {
			wants = append(wants, want{companyID: e.company.CompanyID, externalID: id})
		}
		for _, id := range append(targetIDs(e.setting), e.sale.Value.ReplacesDocumentID) {
			if id != "" {
				wants = append(wants, want{documentID: id})
			}
		}
		if slices.ContainsFunc(wants, func(w want) bool { return wanted[w] }) {
			return errDeferred
		}
		for _, w := range wants {
			wanted[w] = true
		}
		return nil
	})
}

// number computes each sale, and gives those that pass their numbers and their turns to be signed.
func (b *batch) number() error {
	b.signers.forget() // the last batch's guesses
	var moved []*store.Series
	err := b.each(func(e *entry) error {
		if err := e.computeIn(e.setting); err != nil {
			return err
		}
		if id := e.sale.Value.ReplacesDocumentID; id != "" {
			if err := e.book.checkReplaceable(b.tx.Queries, id); err != nil {
				return err
			}
		}
		series, err := e.book.giveNumber(&e.draft)
		if err != nil {
			return err
		}
		b.signers.add(e.signing)
		if !slices.Contains(moved, series) {
			moved = append(moved, series)
		}
		return nil
	})
	for _, series := range moved {
		err = errors.Join(err, b.tx.SaveNextNumber(series))
	}
	return err
}
