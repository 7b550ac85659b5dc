package e2e

import (
	"database/sql"
	"path/filepath"

	"github.com/unavez/unavez/internal/store"
)

func (in *install) sqliteFile() string { return filepath.Join(in.data(), store.SQLiteFile) }

// connect opens the installation's database behind the product's back.
func (in *install) connect() *sql.DB {
	in.t.Helper()
	driver, source := "pgx", in.databaseURL
	if source == "" {
		driver, source = "sqlite", in.sqliteFile()+"?_pragma=busy_timeout(5000)"
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		in.t.Fatal(err)
	}
	return db
}

func (in *install) execSQL(statement string, args ...any) {
	in.t.Helper()
	db := in.connect()
	defer db.Close()
	if _, err := db.Exec(statement, args...); err != nil {
		in.t.Fatalf("%s: %v", statement, err)
	}
}

func valueOf[T any](in *install, query string) (value T) {
	in.t.Helper()
	db := in.connect()
	defer db.Close()
	if err := db.QueryRow(query).Scan(&value); err != nil {
		in.t.Fatalf("%s: %v", query, err)
	}
	return value
}

// rowsOf returns the bytes of each value that a query reads.
func (in *install) rowsOf(query string) (all [][][]byte) {
	in.t.Helper()
	db := in.connect()
	defer db.Close()
	rows, err := db.Query(query)
	if err != nil {
		in.t.Fatal(err)
	}
	for columns, _ := rows.Columns(); err == nil && rows.Next(); {
		row, into := make([][]byte, len(columns)), make([]any, len(columns))
		for i := range row {
			into[i] = &row[i]
		}
		all, err = append(all, row), rows.Scan(into...)
	}
	if err != nil || rows.Err() != nil {
		in.t.Fatal(err, rows.Err())
	}
	return all
}
