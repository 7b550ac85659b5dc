package store_test

import (
	"testing"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

func TestOverlookedFailureCommitsNothing(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		company := addCompany(t, db, "one")
		err := db.Write(func(tx *store.Tx) error {
			for _, number := range []int64{1, 1, 2} {
				_ = tx.AddDocument(newDocument(company, number, ""))
			}
			return nil
		})
		stored, readErr := db.Read(t.Context()).Documents(company.Scope(), store.DocumentFilter{}, store.Page{Limit: 10})
		if err == nil || readErr != nil || len(stored) != 0 {
			t.Errorf("the transaction gave %v and left %d documents, %v", err, len(stored), readErr)
		}
	})
}

// PostgreSQL's statements leave later, and must not take what has changed meanwhile.
func TestStatementWritesItsValuesAsTheyWere(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		company := addCompany(t, db, "one")
		storetest.Write(t, db, func(tx *store.Tx) error {
			company.Issuer.LegalName = "SAVED"
			err := tx.SaveCompany(company)
			company.Issuer.LegalName = "NEVER SAVED"
			return err
		})
		if stored, err := db.Read(t.Context()).AnyCompany(company.ID); err != nil || stored.Issuer.LegalName != "SAVED" {
			t.Errorf("got %+v, %v", stored, err)
		}
	})
}
