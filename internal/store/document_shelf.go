package store

// A shelf holds those documents of one owner that share series, type, status and
// attention, in the order of their ids. A list merges the newest of the shelves
// that pass its filter, so a rare or absent value costs no more than a common one.

// rack is an index of shelves. Its fields are SQL, with the names of DocumentFilter.bind.
type rack struct {
	ownerColumn, owner string
	// within is what the index asks for besides a shelf's key.
	within string
	// others is the condition on the company and the customer, where they are not the owner.
	others string
}

// smallCompany is how many documents can be looked through in a few milliseconds.
const smallCompany = 20_000

// rackFor returns the index with the fewest entries to pass over.
func (q Queries) rackFor(f DocumentFilter) (rack, error) {
	ofTenant := rack{ownerColumn: "tenant", owner: "{tenant}", within: "TRUE", others: `{company} = '' AND {customer} = ''`}
	ofCompany := rack{ownerColumn: "company_id", owner: "{company}", within: "TRUE", others: `{customer} = ''`}
	ofCustomer := rack{ownerColumn: "customer", owner: "{customer}", within: `tenant = {tenant} AND customer IS NOT NULL`, others: `{company} = ''`}
	switch {
	case f.CompanyID == "" && f.Customer == "":
		return ofTenant, nil
	case f.CompanyID == "":
		return ofCustomer, nil
	case f.Customer == "":
		return ofCompany, nil
	}
	ofCompany.others, ofCustomer.others = `customer || '' = {customer}`, `company_id || '' = {company}`
	small, err := one(q, scanValue[bool], `SELECT coalesce(sum(next_number), 0) < $2 FROM series WHERE company_id = $1`, f.CompanyID, smallCompany)
	if small {
		return ofCompany, err
	}
	return ofCustomer, err
}

// key names a document's shelf, spelled as the rack's index spells it.
func (r rack) key() string {
	return `(` + r.ownerColumn + ` || ' ' || series || ' ' || type || ' ' || status || ' ' || coalesce(attention, ''))`
}

// documents follows FROM, for those whose key passes a comparison such as "= shelf".
func (r rack) documents(comparison string) string {
	return `documents WHERE ` + r.within + ` AND ` + r.key() + ` ` + comparison
}

// withChosen defines the table "chosen". It finds the owner's shelves by jumping
// from each to the next, and keeps those whose first document is of the kind asked for.
func (r rack) withChosen() string {
	next := func(after string) string {
		return `(SELECT ` + r.key() + ` FROM ` + r.documents(`> `+after) + ` ORDER BY 1 LIMIT 1)`
	}
	owned := `shelf < ` + r.owner + ` || '!'` // the character after the space
	return `WITH RECURSIVE shelves (shelf) AS (
			SELECT ` + next(r.owner+` || ' '`) + ` UNION ALL SELECT ` + next("shelf") + ` FROM shelves WHERE ` + owned + `
		), chosen AS MATERIALIZED (
			SELECT shelf FROM shelves WHERE ` + owned + `
			AND (SELECT ` + r.ownerColumn + ` = ` + r.owner + ` AND ` + ofKind + ` FROM ` + r.documents(`= shelf`) + ` ORDER BY id || '' LIMIT 1)
		) `
}

// fromShelves returns the query for the ids of a page.
func (q Queries) fromShelves(r rack) string {
	// No external id or number is asked for here, but PostgreSQL wants every parameter used.
	const unused = `{external_id} = '' AND CAST({number} AS BIGINT) = 0`
	onShelf := r.documents(`= shelf`) + ` AND ` + inSpan + ` AND ` + inDates + ` AND ` + r.others + ` AND ` + unused + newestFirst
	if q.postgres {
		return r.withChosen() + `SELECT id FROM chosen, LATERAL (SELECT id FROM ` + onShelf + `) AS newest` + newestFirst
	}
	// SQLite leaves a shelf as soon as an entry is too old for the page.
	return r.withChosen() + `SELECT id || '' FROM chosen CROSS JOIN ` + onShelf
}
