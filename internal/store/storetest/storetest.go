// Package storetest opens throwaway databases for tests.
package storetest

import (
	"testing"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/testenv"
)

// Open returns an empty database: PostgreSQL's at databaseURL, or SQLite if that is empty.
func Open(t testing.TB, databaseURL string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), t.TempDir(), databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

// OnBothEngines runs test on an empty database of each engine.
func OnBothEngines(t *testing.T, test func(t *testing.T, db *store.DB)) {
	testenv.OnBothEngines(t, func(t *testing.T, databaseURL string) { test(t, Open(t, databaseURL)) })
}

// Write runs a transaction that must succeed.
func Write(t testing.TB, db *store.DB, change func(*store.Tx) error) {
	t.Helper()
	if err := db.Write(change); err != nil {
		t.Fatal(err)
	}
}
