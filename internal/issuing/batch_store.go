package issuing

import (
	"slices"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// storeAll writes each document as soon as it is signed.
func (b *batch) storeAll() error {
	ahead := b.lookAhead()
	for _, e := range b.going() {
		for !e.signing.finished() {
			if ahead.guess(); !b.signers.runNext() {
				<-e.signing.done
			}
		}
		if err := b.store(e); err != nil {
			return err
		}
	}
	ahead.guess()
	return nil
}

// store writes a signed document and the answer to its key.
func (b *batch) store(e *entry) (err error) {
	signed, company := e.signing, e.book.company
	if signed.err != nil {
		return signed.err
	}
	document := &signed.document
	bySummary := e.book.setting.BySummary && document.InBoletaFamily()
	row := &store.NewDocument{
		Document: store.Document{
			ID: store.NewID("doc"), Scope: e.company, RUC: company.Issuer.RUC, Name: document.Name, IssueDate: document.IssueDate,
			ExternalID: e.externalID(), ReplacesID: e.sale.Value.ReplacesDocumentID,
			Hash: signed.hash, CredentialsID: e.book.credentials.ID, LogoID: company.LogoID,
			BySummary: bySummary, SendBy: document.SendBy(bySummary), State: receipt.State{Verdict: receipt.Pending},
			CreatedAt: b.now, UpdatedAt: b.now, Body: signed.body,
		},
		Frozen: document, TargetIDs: targetIDs(e.setting),
	}
	if document.Customer != nil && slices.Contains(b.MailIn, company.Tenant.Environment()) {
		row.MailTo = document.Customer.Email
	}
	if e.body, err = b.View.WithFrozen(&row.Document, signed.frozen); err != nil {
		return err
	}
	if err := b.tx.AddDocument(row); err != nil {
		return err
	}
	return e.claim.Save(b.tx, company.ID, e.body)
}
