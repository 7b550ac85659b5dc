package issuing

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/ubl"
	"github.com/unavez/unavez/internal/view"
)

// signAndStore writes documents while the other cores go on signing. A core
// that finds the transaction in use leaves its document for later and signs another.
func (b *batch) signAndStore() error {
	going := b.going()
	signed := make(chan *entry, len(going))
	var writing sync.Mutex
	err := onAllCores(going, func(e *entry) error {
		if err := b.sign(e); err != nil {
			return err
		}
		signed <- e
		if !writing.TryLock() {
			return nil
		}
		defer writing.Unlock()
		return b.store(signed)
	})
	if err != nil {
		return err
	}
	return b.store(signed)
}

// store writes the entries that are ready.
func (b *batch) store(signed <-chan *entry) error {
	for len(signed) > 0 {
		e := <-signed
		if err := b.tx.AddDocument(e.row); err != nil {
			return err
		}
		if err := e.claim.Save(b.tx, e.response); err != nil {
			return err
		}
	}
	return nil
}

// sign makes a numbered document's XML, its row and its answer.
func (b *batch) sign(e *entry) error {
	document, company := e.document, e.book.company
	signed, err := e.book.credentials.Certificate.Sign(ubl.Document(document))
	if err != nil {
		return err
	}
	frozen, err := json.Marshal(&view.Frozen{Document: *document, Hash: signed.Hash, QR: document.QR(signed.Hash)})
	if err != nil {
		return err
	}
	bySummary := e.setting.BySummary && document.InBoletaFamily()
	e.row = &store.NewDocument{
		Document: store.Document{
			ID: e.id, Scope: e.company, RUC: company.Issuer.RUC, Name: document.Name, IssueDate: document.IssueDate,
			ExternalID: e.externalID(), ReplacesID: e.sale.Value.ReplacesDocumentID,
			Hash: signed.Hash, CredentialsID: e.book.credentials.ID, LogoID: company.LogoID,
			BySummary: bySummary, SendBy: document.SendBy(bySummary), State: receipt.State{Verdict: receipt.Pending},
			CreatedAt: b.now, UpdatedAt: b.now, Content: store.Pack(frozen),
		},
		Frozen: document, XML: store.PackSigned(signed.XML), TargetIDs: targetIDs(e.setting),
	}
	if document.Customer != nil && slices.Contains(b.MailIn, company.Tenant.Environment()) {
		e.row.MailTo = document.Customer.Email
	}
	if e.body, err = b.View.WithFrozen(&e.row.Document, frozen); err != nil {
		return err
	}
	e.response = e.claim.Seal(company.ID, e.body)
	return nil
}

// onAllCores does work for each entry. The caller is one of the workers, so a lone entry starts no goroutine.
func onAllCores(entries []*entry, work func(*entry) error) error {
	var next atomic.Int64
	errs := make([]error, max(1, min(len(entries), runtime.GOMAXPROCS(0))))
	worker := func(n int) {
		defer func() {
			if reason := recover(); reason != nil {
				errs[n] = fmt.Errorf("panic while issuing: %v\n%s", reason, debug.Stack())
			}
		}()
		for i := next.Add(1) - 1; i < int64(len(entries)) && errs[n] == nil; i = next.Add(1) - 1 {
			errs[n] = work(entries[i])
		}
	}
	var others sync.WaitGroup
	for n := 1; n < len(errs); n++ {
		others.Go(func() { worker(n) })
	}
	worker(0)
	others.Wait()
	return errors.Join(errs...)
}
