package issuing

import (
	"maps"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// book is what issuing needs to know of one company.
type book struct {
	company     *store.Company
	credentials *account.Credentials
	series      []*store.Series
	// setting lacks the documents that a particular sale points at.
	setting receipt.Setting
}

func (s *Service) openBooks(q store.Queries, companies []*store.Company, now time.Time) (map[store.Scope]*book, error) {
	books, byID := map[store.Scope]*book{}, map[string]*book{}
	if len(companies) == 0 {
		return books, nil
	}
	for _, company := range companies {
		credentials, err := s.Accounts.Credentials(q, company)
		if err != nil {
			return nil, err
		}
		b := &book{company: company, credentials: credentials, setting: receipt.Setting{
			Now: toSecond(now), Issuer: company.Issuer, BySummary: company.BoletaDelivery == store.BySummary, Rates: s.Rates,
		}}
		books[company.Scope()], byID[company.ID] = b, b
	}
	everySeries, err := q.Series(slices.Collect(maps.Keys(byID))...)
	if err != nil {
		return nil, err
	}
	for _, series := range everySeries {
		b := byID[series.CompanyID]
		b.series, b.setting.Series = append(b.series, series), append(b.setting.Series, series.Series)
	}
	return books, nil
}

// toSecond drops what no document shows, so that a draft stays good within its second.
func toSecond(now time.Time) time.Time { return now.Truncate(time.Second) }

func (b *book) settingFor(q store.Queries, sale *receipt.Sale) (_ *receipt.Setting, err error) {
	setting := b.setting
	if sale.Reference != nil {
		if setting.Original, err = b.related(q, sale.Reference.Link); err != nil {
			return nil, err
		}
	}
	for _, prepayment := range sale.Prepayments {
		advance, err := b.advance(q, prepayment.Link)
		if err != nil {
			return nil, err
		}
		setting.Advances = append(setting.Advances, advance)
	}
	return &setting, nil
}

// related returns the company's document that a link points at, or nil.
func (b *book) related(q store.Queries, link receipt.Link) (*receipt.Related, error) {
	target, err := b.document(q, link)
	if target == nil {
		return nil, err
	}
	related := &receipt.Related{ID: target.ID, Status: target.State.Status()}
	if related.Document, err = target.Receipt(); err != nil {
		return nil, err
	}
	dependents, err := q.LiveDependents(target.ID)
	if err != nil {
		return nil, err
	}
	related.Dependents = make([]*receipt.Document, len(dependents))
	for i, dependent := range dependents {
		if related.Dependents[i], err = dependent.Receipt(); err != nil {
			return nil, err
		}
	}
	return related, nil
}

func (b *book) document(q store.Queries, link receipt.Link) (*store.Document, error) {
	if link.DocumentID == "" {
		return q.DocumentByName(b.company.ID, link.Name())
	}
	document, err := q.Document(b.company.Scope(), link.DocumentID)
	if fault.Is(err, fault.NotFound) {
		return nil, nil
	}
	return document, err
}

// targetIDs lists our documents that a sale rests on, each once: those that it
// points at, and the notes that freed its advances.
func targetIDs(setting *receipt.Setting) []string {
	var ids []string
	for _, related := range append([]*receipt.Related{setting.Original}, setting.Advances...) {
		if related != nil {
			ids = append(append(ids, related.ID), related.FreedBy...)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// checkReplaceable returns DocumentNotReplaceable unless a new document may take this one's place.
func (b *book) checkReplaceable(q store.Queries, id string) error {
	replaced, err := b.document(q, receipt.Link{DocumentID: id})
	switch {
	case err != nil:
		return err
	case replaced == nil:
		return fault.New(fault.DocumentNotReplaceable, "replaces_document_id names no document of this company.")
	case replaced.State.Verdict != receipt.Rejected:
		return fault.New(fault.DocumentNotReplaceable,
			"%s is %s, and only a rejected document can be replaced. Correct it with a note, or cancel it.", replaced.Label(), replaced.State.Status())
	}
	replacementID, err := q.ReplacementID(id)
	if replacementID == "" {
		return err
	}
	refusal := fault.New(fault.DocumentNotReplaceable, "%s was already replaced by the document in document_id.", replaced.Label())
	refusal.DocumentID = replacementID
	return refusal
}

// giveNumber numbers a computed draft, and returns the series whose counter it moved in memory.
func (b *book) giveNumber(d *draft) (*store.Series, error) {
	if err := b.credentials.Ready(b.company.Tenant.Environment(), b.setting.Now); err != nil {
		return nil, err
	}
	series := b.series[slices.IndexFunc(b.series, func(s *store.Series) bool { return s.Type == d.document.Type && s.Name == d.document.Series })]
	switch {
	case series.Pause != nil:
		return nil, fault.New(fault.SeriesPaused, "Series %s is paused. %s", series.Name, series.Pause.Detail)
	case series.NextNumber > receipt.MaxNumber:
		return nil, fault.New(fault.SeriesPaused, "Series %s has used all its numbers. Create another, and name it in series.", series.Name)
	}
	d.numberAs(series.NextNumber, b.credentials.Certificate)
	series.NextNumber++
	return series, nil
}
