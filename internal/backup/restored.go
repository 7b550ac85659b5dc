package backup

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

var restoredPause = receipt.Attention{Code: receipt.Restored, Detail: "The database was restored from a backup, and later numbers may be in use. " +
	"Find the last one issued, and send one past it as next_number to POST /v1/companies/{id}/series."}

// Aftermath is what a person must know of a database that went back in time.
type Aftermath struct {
	// NewestDocument is zero if there is none.
	NewestDocument time.Time
	// Paused are the live series.
	Paused []*store.OwnedSeries
	// Lost are series that had issued documents and are younger than the backup.
	Lost []*store.OwnedSeries
}

// MarkRestored makes safe a database that went back in time. later are the
// series as they last stood, if that is known.
func MarkRestored(db *store.DB, later []*store.OwnedSeries, now time.Time) (a Aftermath, err error) {
	err = db.Write(func(tx *store.Tx) error {
		companyIDs, err := tx.LockEveryCompany()
		if err != nil {
			return err
		}
		for _, id := range companyIDs {
			if err := tx.DoubtUnsettled(id, now); err != nil {
				return err
			}
		}
		if err := tx.PauseLiveSeries(&restoredPause); err != nil {
			return err
		}
		if err := tx.EndEverySession(); err != nil {
			return err
		}
		if err := a.catchUp(tx, later); err != nil {
			return err
		}
		a.NewestDocument, err = tx.NewestDocumentTime()
		return err
	})
	return a, err
}

// catchUp moves each series past the numbers that are known to have been handed out.
func (a *Aftermath) catchUp(tx *store.Tx, later []*store.OwnedSeries) error {
	type key struct {
		companyID, name string
		documentType    receipt.Type
	}
	restored, err := tx.EverySeries()
	if err != nil {
		return err
	}
	byKey := map[key]*store.Series{}
	for _, series := range restored {
		byKey[key{series.CompanyID, series.Name, series.Type}] = &series.Series
		if series.Tenant.Environment() == store.Live {
			a.Paused = append(a.Paused, series)
		}
	}
	for _, last := range later {
		switch series := byKey[key{last.CompanyID, last.Name, last.Type}]; {
		case series == nil && last.NextNumber > 1:
			a.Lost = append(a.Lost, last)
		case series != nil && last.NextNumber > series.NextNumber:
			if err := tx.SkipNumbers(series, last.NextNumber); err != nil {
				return err
			}
			if err := tx.SaveSeries(series); err != nil {
				return err
			}
		}
	}
	return nil
}
