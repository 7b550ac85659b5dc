package store

import (
	"cmp"
	"strconv"
	"strings"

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
	ids, args := filter.bind(ids, scope.Tenant, page)
	return all(q, scanDocument, selectDocuments+` WHERE id `+q.anyOf(ids)+` ORDER BY id DESC`, args...)
}

// bind turns the {names} in a list's SQL into parameters. An unset filter is
// passed too, as its zero value, so that few statements serve every combination.
func (f DocumentFilter) bind(sql string, tenant Tenant, page Page) (string, []any) {
	after, before := f.idSpan()
	w := &where{}
	sql = strings.NewReplacer(
		"{tenant}", w.bind(tenant),
		"{company}", w.bind(f.CompanyID),
		"{series}", w.bind(f.Series),
		"{type}", w.bind(f.Type),
		"{status}", w.bind(f.Status),
		"{attention}", w.bind(f.Attention),
		"{external_id}", w.bind(f.ExternalID),
		"{number}", w.bind(f.Number),
		"{customer}", w.bind(f.Customer),
		"{from}", w.bind(f.From),
		"{to}", w.bind(cmp.Or(f.To, "9999-12-31")),
		"{after_id}", w.bind(after),
		"{before_id}", w.bind(min(before, cmp.Or(page.Before, before))),
		"{limit}", w.bind(page.Limit),
	).Replace(sql)
	return sql, w.args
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

const (
	// ofKind is the same for all documents on a shelf, and ofSale is the rest. IS TRUE hides a condition from planners.
	ofKind = `(tenant = {tenant} AND {series} IN ('', series) AND {type} IN ('', type) AND {status} IN ('', status)
		AND {attention} IN ('', coalesce(attention, ''), CASE WHEN attention IS NULL THEN 'false' ELSE 'true' END)) IS TRUE`
	ofSale = `({company} IN ('', company_id) AND {external_id} IN ('', external_id)
		AND CAST({number} AS BIGINT) IN (0, number) AND {customer} IN ('', customer)) IS TRUE`
	inDates = `issue_date BETWEEN {from} AND {to}`
	inSpan  = `id || '' > {after_id} AND id || '' < {before_id}`
	// SQLite plans a query afresh for each value of a bare LIMIT parameter.
	newestFirst = ` ORDER BY id || '' DESC LIMIT {limit} + 0`

	// passing applies the whole filter, and offers planners no index until a condition is added.
	passing = `SELECT id FROM documents WHERE ` + ofKind + ` AND ` + ofSale + ` AND (` + inDates + `) IS TRUE AND ` + inSpan
)

// lastLowNumber is the bound of documents_by_low_number.
const lastLowNumber = 100

// newestIDs returns the query for the ids of one page.
func (q Queries) newestIDs(f DocumentFilter) (string, error) {
	switch {
	case f.ExternalID != "" && f.CompanyID != "":
		return passing + ` AND tenant = {tenant} AND external_id = {external_id} AND company_id || '' = {company}` + newestFirst, nil
	case f.ExternalID != "":
		return passing + ` AND tenant = {tenant} AND external_id = {external_id}` + newestFirst, nil
	case f.Number != 0 && f.CompanyID != "":
		return numbered(`= {company}`), nil
	case f.Number != 0 && f.Number <= lastLowNumber:
		return passing + ` AND tenant = {tenant} AND number = {number} AND number <= ` + strconv.Itoa(lastLowNumber) + newestFirst, nil
	case f.Number != 0:
		return numbered(`IN (SELECT id FROM companies WHERE tenant = {tenant})`), nil
	}
	r, err := q.rackFor(f)
	return q.fromShelves(r), err
}

// numbered looks in each series of some companies that has reached the number.
func numbered(companies string) string {
	return `SELECT (` + passing + ` AND company_id = s.company_id AND series = s.name AND type = s.type AND number = {number})
		FROM series AS s WHERE company_id ` + companies + ` AND next_number > {number}
		AND {series} IN ('', name) AND {type} IN ('', type)
		ORDER BY 1 DESC NULLS LAST LIMIT {limit} + 0`
}

// anyOf is IN for a query that gives few rows, which PostgreSQL must not turn into a join.
func (q Queries) anyOf(query string) string {
	if q.postgres {
		return `= ANY (ARRAY(` + query + `))`
	}
	return `IN (` + query + `)`
}
