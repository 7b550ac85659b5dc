package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// table is what PostgreSQL's catalog says of one of ours.
type table struct {
	Name    string
	Columns []string
	// Booleans says which columns SQLite holds as 0 or 1.
	Booleans []bool
}

// The tables are SQLite's, so that others in the same PostgreSQL schema are left alone.
// They come in an order in which each follows those that it references.
const describeTables = `
	WITH RECURSIVE ours (name, id, depth) AS (
		SELECT name, quote_ident(name)::regclass::oid, 0 FROM unnest($1::text[]) AS name
		UNION ALL
		SELECT relname::text COLLATE "default", conrelid, depth + 1 FROM ours
		JOIN pg_constraint ON confrelid = id AND conrelid <> id JOIN pg_class ON pg_class.oid = conrelid
		WHERE relname = ANY ($1) AND depth < cardinality($1)
	)
	SELECT name, array_agg(attname::text ORDER BY attnum), array_agg(atttypid = 'boolean'::regtype ORDER BY attnum)
	FROM (SELECT name, id, max(depth) AS depth FROM ours GROUP BY name, id) AS ranked
	JOIN pg_attribute ON attrelid = id AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
	GROUP BY name, depth ORDER BY depth, name`

// CopyTo copies every table of a claimed file to an empty PostgreSQL database of
// the same schema version, in one transaction, and marks the file as Moved.
// Whenever it stops, at most one of the two can be served.
func (f *File) CopyTo(ctx context.Context, target *DB, copied func(table string, rows int64)) error {
	names, err := all(f.Queries, scanValue[string], `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND name <> 'goose_db_version'`)
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(ctx, target.engine.(*postgresEngine).pool, func(tx pgx.Tx) error {
		tables, err := claimEmptyTables(ctx, tx, names)
		if err != nil {
			return err
		}
		for _, t := range tables {
			rows, err := f.copyTable(ctx, tx, t)
			if err != nil {
				return fmt.Errorf("copying %s: %w", t.Name, err)
			}
			copied(t.Name, rows)
		}
		return f.SetMark(Moving)
	})
	if err != nil {
		return err
	}
	return f.SetMark(Moved)
}

func claimEmptyTables(ctx context.Context, tx pgx.Tx, names []string) ([]table, error) {
	if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '10min'`); err != nil {
		return nil, err
	}
	rows, _ := tx.Query(ctx, describeTables, names) // its error comes with the rows
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[table])
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		var used bool
		if _, err := tx.Exec(ctx, `LOCK TABLE `+quoted(t.Name)); err != nil {
			return nil, err
		}
		if err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+quoted(t.Name)+`)`).Scan(&used); err != nil {
			return nil, err
		}
		if used {
			return nil, errors.New("the PostgreSQL database is not empty: create a new one, and start no node on it before the copy")
		}
	}
	return tables, nil
}

func (f *File) copyTable(ctx context.Context, tx pgx.Tx, t table) (int64, error) {
	rows, err := f.connection.pool.QueryContext(ctx, `SELECT `+quoted(t.Columns...)+` FROM `+quoted(t.Name))
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	// What a trigger would write is among the rows being copied.
	if _, err := tx.Exec(ctx, `ALTER TABLE `+quoted(t.Name)+` DISABLE TRIGGER USER`); err != nil {
		return 0, err
	}
	count, err := tx.CopyFrom(ctx, pgx.Identifier{t.Name}, t.Columns, pgx.CopyFromFunc(func() ([]any, error) { return t.nextRow(rows) }))
	if err == nil {
		_, err = tx.Exec(ctx, `ALTER TABLE `+quoted(t.Name)+` ENABLE TRIGGER USER; ANALYZE `+quoted(t.Name))
	}
	return count, err
}

// nextRow returns nil after the last.
func (t table) nextRow(rows *sql.Rows) ([]any, error) {
	if !rows.Next() {
		return nil, rows.Err()
	}
	values, pointers := make([]any, len(t.Columns)), make([]any, len(t.Columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	err := rows.Scan(pointers...)
	for i, value := range values {
		if number, ok := value.(int64); ok && t.Booleans[i] {
			values[i] = number != 0
		}
	}
	return values, err
}

// quoted lists names as both engines read them.
func quoted(names ...string) string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(names, ", ")
}
