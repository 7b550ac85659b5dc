package store

// A shelf holds those documents of one owner that share series, type, status and
// attention, in the order of their ids. A list merges the newest of the shelves
// that pass its filter, so a rare or absent value costs no more than a common one.

// rack is an index of shelves, in SQL with the parameters of Documents.
type rack struct {
	ownerColumn, owner string
	// within is what the index asks for besides a shelf's key.
	within string
	// each is tried on every entry. It names whichever of $2 and $9 is not the owner.
	each string
}

// smallCompany is how many documents can be looked through in a few milliseconds.
const smallCompany = 20_000

// rackFor returns the index with the fewest entries to pass over.
func (q Queries) rackFor(f DocumentFilter) (rack, error) {
	ofCompany := rack{"company_id", "$2", "TRUE", `$9 = ''`}
	ofCustomer := rack{"customer", "$9", `tenant = $1 AND customer IS NOT NULL`, `$2 = ''`}
	switch {
	case f.CompanyID == "" && f.Customer == "":
		return rack{"tenant", "$1", "TRUE", `$2 = '' AND $9 = ''`}, nil
	case f.CompanyID == "":
		return ofCustomer, nil
	case f.Customer == "":
		return ofCompany, nil
	}
	ofCompany.each, ofCustomer.each = `customer || '' = $9`, `company_id || '' = $2`
	small, err := one(q, scanValue[bool], `SELECT coalesce(sum(next_number), 0) < $2 FROM series WHERE company_id = $1`, f.CompanyID, smallCompany)
	if small {
		return ofCompany, err
	}
	return ofCustomer, err
}

// fromShelves returns the query for the ids of a page. It finds the shelves by jumping from each to the next.
func (q Queries) fromShelves(r rack) string {
	key := `(` + r.ownerColumn + ` || ' ' || series || ' ' || type || ' ' || status || ' ' || coalesce(attention, ''))`
	keyed := ` documents WHERE ` + r.within + ` AND ` + key
	next := func(after string) string {
		return `(SELECT ` + key + ` FROM` + keyed + ` > ` + after + ` ORDER BY 1 LIMIT 1)`
	}
	owned := `shelf < ` + r.owner + ` || '!'` // the character after the space
	shelves := `WITH RECURSIVE shelves (shelf) AS (
			SELECT ` + next(r.owner+` || ' '`) + ` UNION ALL SELECT ` + next("shelf") + ` FROM shelves WHERE ` + owned + `
		), chosen AS MATERIALIZED (
			SELECT shelf FROM shelves WHERE ` + owned + `
			AND (SELECT ` + r.ownerColumn + ` = ` + r.owner + ` AND ` + ofKind + ` FROM` + keyed + ` = shelf ORDER BY id || '' LIMIT 1)
		) `
	// No external id or number is asked for here, but PostgreSQL wants every parameter used.
	onShelf := keyed + ` = shelf AND ` + inSpan + ` AND ` + inDates + ` AND ` + r.each + ` AND $7 = '' AND CAST($8 AS BIGINT) = 0` + newestFirst
	if q.postgres {
		return shelves + `SELECT id FROM chosen, LATERAL (SELECT id FROM` + onShelf + `) AS newest` + newestFirst
	}
	// SQLite leaves a shelf as soon as an entry is too old for the page.
	return shelves + `SELECT id || '' FROM chosen CROSS JOIN` + onShelf
}
