package web

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

// actionField is the name of the buttons that say what to do with a sale. Only "issue" spends a number.
const actionField = "action"

// draft is what a sale's or a note's page shows beside the fields.
type draft struct {
	// Preview is the computed document, once the form makes one.
	Preview *receipt.Document
	// Replaced is the rejected document that this one corrects, or nil.
	Replaced *store.Document
}

type salePage struct {
	draft
	agenda
	Series receipt.Catalog
}

func newSale(v *visit) error {
	replaced, err := v.replaced()
	if err != nil {
		return err
	}
	if replaced != nil {
		frozen, err := replaced.Receipt()
		if err != nil {
			return err
		}
		v.Form.fillFrom(frozen)
	}
	return showSale(v, draft{Replaced: replaced})
}

func showSale(v *visit, d draft) error {
	all, err := v.read().Series(v.Company.ID)
	if err != nil {
		return err
	}
	page := salePage{draft: d, Series: catalog("", "La habitual")}
	if err := page.addSetup(v); err != nil {
		return err
	}
	for _, series := range slices.DeleteFunc(all, func(s *store.Series) bool { return s.Type.IsNote() }) {
		page.Series = append(page.Series, receipt.Entry{Code: series.Name, Name: series.Name + " · " + spanish.TypeName(series.Type)})
	}
	return render(v, "sale", "Emitir", page)
}

func postSale(v *visit) error { return v.answerSale(v.Form.sale(), showSale) }

// answerSale issues a sale or a note, or shows it again with its totals or its problems.
func (v *visit) answerSale(sale receipt.Sale, show func(*visit, draft) error) (err error) {
	var d draft
	if d.Replaced, err = v.replaced(); err != nil {
		return err
	}
	sale.CompanyID = v.Company.ID
	action := v.Form.text(actionField)
	if action == "issue" {
		return v.orAgain(v.issue(sale, d.Replaced), func(v *visit) error { return show(v, d) })
	}
	if d.Preview, err = v.preview(sale); err != nil && action == "check" {
		v.refuse(err)
	}
	if err != nil && !sale.Type.IsNote() {
		// The buyer and the installments change no total, and are often typed last.
		sale.Customer = &receipt.Customer{IDType: receipt.RUC, IDNumber: v.Company.Issuer.RUC, Name: v.Company.Issuer.LegalName}
		sale.Installments = nil
		d.Preview, _ = v.preview(sale) // without totals, the page says that something is missing
	}
	if action == "totals" {
		return render(v, "preview", "", d)
	}
	return show(v, d)
}

func (v *visit) preview(sale receipt.Sale) (*receipt.Document, error) {
	document, err := v.Issuing.Preview(v.request.Context(), v.Caller.Scope, bodyOf(v.Form, sale))
	if err != nil {
		return nil, err
	}
	return document, nil
}

// FormAction always names the company, so that a form left open never issues for another.
func (v *visit) FormAction() string {
	if id := v.query.Get(correctParameter); id != "" {
		return v.Link(v.Path(), companyParameter, v.Company.ID, correctParameter, id)
	}
	return v.Link(v.Path(), companyParameter, v.Company.ID)
}

func (v *visit) issue(sale receipt.Sale, replaced *store.Document) error {
	// An external_id outlasts the form's key, so even a reload days later makes no second document.
	sale.ExternalID = new("panel-" + v.Form.text(keyField))
	if replaced != nil {
		sale.ReplacesDocumentID = replaced.ID
		if replaced.ExternalID != "" && replaced.State.Verdict == receipt.Rejected {
			sale.ExternalID = &replaced.ExternalID
		}
	}
	got, err := once[struct {
		ID string `json:"id"`
	}](v, func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Issuing.Issue(claim, bodyOf(v.Form, sale))
	})
	switch {
	case isReuse(err):
		id := store.ExternalID{Company: v.scope(), Name: *sale.ExternalID}
		holders, lookErr := v.read().ExternalIDHolders(id)
		fault.From(err).DocumentID = holders[id]
		return cmp.Or(lookErr, err)
	case err != nil:
		return err
	case got.replayed:
		return v.finish(documentPath(got.value.ID), alreadyIssued)
	default:
		return v.finish(documentPath(got.value.ID), issued)
	}
}
