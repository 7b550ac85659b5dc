package store

import (
	"cmp"

	"github.com/unavez/unavez/internal/receipt"
)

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
//
// A planner guesses well for common values or for rare ones, never for both. So
// the index is chosen here, and each query is written to fit no other.
func (q Queries) Documents(scope Scope, filter DocumentFilter, page Page) ([]*Document, error) {
	if filter.CompanyID != "" && !scope.Sees(filter.CompanyID) {
		return nil, nil
	}
	filter.CompanyID = cmp.Or(filter.CompanyID, scope.CompanyID)
	ids, err := q.newestIDs(filter)
	if err != nil {
		return nil, err
	}
	after, before := filter.idSpan()
	return all(q, scanDocument, selectDocuments+` WHERE id `+q.anyOf(ids)+` ORDER BY id DESC`,
		scope.Tenant, filter.CompanyID, filter.Series, filter.Type, filter.Status, filter.Attention,
		filter.ExternalID, filter.Number, filter.Customer, filter.From, cmp.Or(filter.To, "9999-12-31"),
		after, min(before, cmp.Or(page.Before, before)), page.Limit)
}

// idSpan returns ids between which lie all documents of the filter's dates.
func (f DocumentFilter) idSpan() (after, before string) {
	after, before = "", "~"
	if f.From != "" {
		earliest, _ := receipt.IssuingWindow(f.From)
		after = IDAt("doc", earliest)
	}
	if f.To != "" {
		_, latest := receipt.IssuingWindow(f.To)
		before = IDAt("doc", latest)
	}
	return after, before
}

// These take the parameters in the order in which Documents passes them.
const (
	// ofKind is the same for all documents on a shelf. IS TRUE hides a condition from planners.
	ofKind = `(tenant = $1 AND $3 IN ('', series) AND $4 IN ('', type) AND $5 IN ('', status)
		AND $6 IN ('', coalesce(attention, ''), CASE WHEN attention IS NULL THEN 'false' ELSE 'true' END)) IS TRUE`
	ofSale = `($2 IN ('', company_id) AND $7 IN ('', external_id)
		AND CAST($8 AS BIGINT) IN (0, number) AND $9 IN ('', customer)) IS TRUE`
	inDates = `issue_date BETWEEN $10 AND $11`
	inSpan  = `id || '' > $12 AND id || '' < $13`
	// SQLite plans a query afresh for each value of a bare LIMIT parameter.
	newestFirst = ` ORDER BY id || '' DESC LIMIT $14 + 0`

	passing = `SELECT id FROM documents WHERE ` + ofKind + ` AND ` + ofSale + ` AND (` + inDates + `) IS TRUE AND ` + inSpan
)

// newestIDs returns the query for the ids of one page.
func (q Queries) newestIDs(f DocumentFilter) (string, error) {
	switch {
	case f.ExternalID != "" && f.CompanyID != "":
		return passing + ` AND tenant = $1 AND external_id = $7 AND company_id || '' = $2` + newestFirst, nil
	case f.ExternalID != "":
		return passing + ` AND tenant = $1 AND external_id = $7` + newestFirst, nil
	case f.Number != 0 && f.CompanyID != "":
		return numbered(`= $2`), nil
	case f.Number != 0:
		return numbered(`IN (SELECT id FROM companies WHERE tenant = $1)`), nil
	}
	r, err := q.rackFor(f)
	return q.fromShelves(r), err
}

// numbered looks in each series of some companies that has reached the number.
func numbered(companies string) string {
	return `SELECT (` + passing + ` AND company_id = s.company_id AND series = s.name AND type = s.type AND number = $8)
		FROM series AS s WHERE company_id ` + companies + ` AND next_number > $8 AND $3 IN ('', name) AND $4 IN ('', type)
		ORDER BY 1 DESC NULLS LAST LIMIT $14 + 0`
}

// anyOf is IN for a query that gives few rows, which PostgreSQL must not turn into a join.
func (q Queries) anyOf(query string) string {
	if q.postgres {
		return `= ANY (ARRAY(` + query + `))`
	}
	return `IN (` + query + `)`
}
