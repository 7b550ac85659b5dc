package store

import "github.com/unavez/unavez/internal/receipt"

// AnyAttention as a filter's Attention matches every document that needs a person.
const AnyAttention receipt.AttentionCode = "true"

// NoAttention as a filter's Attention matches every other document.
const NoAttention receipt.AttentionCode = "false"

// DocumentFilter narrows a list by each field that is set.
type DocumentFilter struct {
	CompanyID  string
	ExternalID string
	receipt.Name
	Status    receipt.Status
	Attention receipt.AttentionCode
	// Customer is the buyer's id number.
	Customer string
	// From and To bound the issue date, both included.
	From, To receipt.Date
}

// Documents lists those within the scope that pass the filter.
func (q Queries) Documents(scope Scope, filter DocumentFilter, page Page) ([]*Document, error) {
	w := scope.where("company_id")
	compare(w, "company_id =", filter.CompanyID)
	compare(w, "external_id =", filter.ExternalID)
	compare(w, "type =", filter.Type)
	compare(w, "series =", filter.Series)
	compare(w, "number =", filter.Number)
	compare(w, "status =", filter.Status)
	compare(w, "customer =", filter.Customer)
	compare(w, "issue_date >=", filter.From)
	compare(w, "issue_date <=", filter.To)
	switch filter.Attention {
	case AnyAttention:
		w.add("attention IS NOT NULL")
	case NoAttention:
		w.add("attention IS NULL")
	default:
		compare(w, "attention =", filter.Attention)
	}
	return all(q, scanDocument, selectDocuments+w.page("id", page), w.args...)
}
