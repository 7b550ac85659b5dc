package store

// fromShelves returns the query for the ids of a page, with the parameters of Documents.
//
// A shelf holds the documents of a tenant, or of a company, that share series,
// type, status and attention, in the order of their ids. The query jumps from each
// shelf to the next in the index, and merges the newest of those that pass the
// filter. So a rare or absent value costs no more than a common one.
func (q Queries) fromShelves(f DocumentFilter) string {
	ownerColumn, owner := "tenant", "CAST($1 AS TEXT)"
	if f.CompanyID != "" {
		ownerColumn, owner = "company_id", "CAST($2 AS TEXT)"
	}
	key := `(` + ownerColumn + ` || ' ' || series || ' ' || type || ' ' || status || ' ' || coalesce(attention, ''))`
	next := func(after string) string {
		return `(SELECT ` + key + ` FROM documents WHERE ` + key + ` > ` + after + ` ORDER BY 1 LIMIT 1)`
	}
	ours := `shelf < ` + owner + ` || '!'` // the character after the space
	shelves := `WITH RECURSIVE shelves (shelf) AS (
			SELECT ` + next(owner+` || ' '`) + ` UNION ALL SELECT ` + next("shelf") + ` FROM shelves WHERE ` + ours + `
		), chosen AS MATERIALIZED (
			SELECT shelf FROM shelves WHERE ` + ours + `
			AND (SELECT ` + ofKind + ` FROM documents WHERE ` + key + ` = shelf ORDER BY id || '' LIMIT 1)
		) `
	// ofSale would have each row read, but PostgreSQL wants every parameter used.
	onShelf := key + ` = shelf AND ` + inSpan + ` AND ` + inDates + ` AND $7 = '' AND CAST($8 AS BIGINT) = 0`
	if f.Customer == "" {
		onShelf += ` AND $9 = ''`
	} else {
		onShelf += ` AND customer || '' = $9`
	}
	if q.postgres {
		return shelves + `SELECT id FROM chosen, LATERAL (SELECT id FROM documents WHERE ` + onShelf + newestFirst + `) AS newest` + newestFirst
	}
	// SQLite leaves a shelf as soon as a row of it is too old for the page.
	return shelves + `SELECT id || '' FROM chosen CROSS JOIN documents WHERE ` + onShelf + newestFirst
}
