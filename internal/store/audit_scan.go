package store

import (
	"context"
	"fmt"
	"strings"
)

// scan is query for a statement that reads whole tables. It has no time-out but ctx.
func (db *DB) scan(ctx context.Context, sql string, each func(row) error) error {
	postgres, ok := db.engine.(*postgresEngine)
	if !ok {
		return db.engine.reader(ctx).query(sql, nil, each)
	}
	rows, _ := postgres.pool.Query(ctx, sql) // its error comes with the rows
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// CountDocuments returns how many there are, and the last id.
func (db *DB) CountDocuments(ctx context.Context) (count int64, lastID string, err error) {
	err = db.scan(ctx, `SELECT count(*), coalesce(max(id), '') FROM documents`, func(r row) error { return r.Scan(&count, &lastID) })
	return count, lastID, err
}

// Reference is a column that holds the id of a row of Target: one table, or several joined by "or".
type Reference struct{ Table, Column, Target string }

// references leaves out a document's company, series and body, which are part of its Evidence.
var references = []Reference{
	{"document_bodies", "id", "documents"},
	{"document_links", "document_id", "documents"},
	{"document_links", "target_id", "documents"},
	{"documents", "replaces_id", "documents"},
	{"documents", "logo_id", "logos"},
	{"summaries", "company_id", "companies"},
	{"summary_bodies", "id", "summaries"},
	{"summary_lines", "summary_id", "summaries"},
	{"summary_lines", "document_id", "documents"},
	{"attempts", "subject_id", "documents or summaries"},
	{"events", "document_id", "documents"},
	{"events", "company_id", "companies"},
	{"mails", "document_id", "documents"},
	{"series", "company_id", "companies"},
	{"series_skips", "company_id", "companies"},
	{"credentials", "company_id", "companies"},
	{"api_keys", "company_id", "companies"},
	{"companies", "logo_id", "logos"},
}

// Orphans calls found for each row that points at a missing one.
func (db *DB) Orphans(ctx context.Context, found func(from Reference, missingID string)) error {
	for _, from := range references {
		sql := fmt.Sprintf(`SELECT %[2]s FROM %[1]s AS child WHERE %[2]s IS NOT NULL`, from.Table, from.Column)
		for target := range strings.SplitSeq(from.Target, " or ") {
			sql += fmt.Sprintf(` AND NOT EXISTS (SELECT 1 FROM %s AS target WHERE target.id = child.%s)`, target, from.Column)
		}
		err := db.scan(ctx, sql, func(r row) error {
			id, err := scanValue[string](r)
			if err == nil {
				found(from, id)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// RepeatedSales calls found for each external id that several unrejected documents of a company hold.
func (db *DB) RepeatedSales(ctx context.Context, found func(companyID, externalID string)) error {
	return db.scan(ctx, `SELECT company_id, external_id FROM documents WHERE external_id IS NOT NULL AND status <> 'rejected'
		GROUP BY tenant, external_id, company_id HAVING count(*) > 1`, func(r row) error {
		var companyID, externalID string
		err := r.Scan(&companyID, &externalID)
		if err == nil {
			found(companyID, externalID)
		}
		return err
	})
}
