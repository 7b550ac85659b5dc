package account

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// maxSeries bounds what issuing reads for each company.
const maxSeries = 1000

// SeriesChange creates a series or moves it forward.
type SeriesChange struct {
	receipt.Series
	NextNumber *int64 `json:"next_number" doc:"The number of the next document: 1 for a new series, or one past the last that another system issued."`
}

// SaveSeries creates a series or moves it forward, and resumes it if it was paused.
func (s *Service) SaveSeries(claim *idempotency.Claim, companyID string, in input.Body[SeriesChange]) (jsontext.Value, error) {
	return idempotency.Commit(claim, func(tx *store.Tx) (view.Series, string, error) {
		if _, err := tx.LockCompany(claim.Caller.Scope, companyID); err != nil {
			return view.Series{}, "", err
		}
		existing, err := tx.Series(companyID)
		if err != nil {
			return view.Series{}, "", err
		}
		var problems fault.Problems
		series := in.Value.check(existing, &problems)
		if err := in.Err(problems); err != nil {
			return view.Series{}, "", err
		}
		series.CompanyID, series.Pause = companyID, nil
		if in.Value.Establishment != nil {
			series.Establishment = in.Value.Establishment
		}
		if err := tx.SkipNumbers(series, *in.Value.NextNumber); err != nil {
			return view.Series{}, "", err
		}
		return view.SeriesOf(series), companyID, tx.SaveSeries(series)
	})
}

// check returns the series that the change is about, which may be new.
func (change *SeriesChange) check(existing []*store.Series, problems *fault.Problems) *store.Series {
	change.Series.Check(problems)
	series := &store.Series{Series: change.Series, NextNumber: 1}
	if i := slices.IndexFunc(existing, func(s *store.Series) bool { return s.Type == change.Type && s.Name == change.Name }); i >= 0 {
		series = existing[i]
	} else if len(existing) >= maxSeries {
		problems.Add("/series", fault.OutOfRange, "A company has at most %d series. Use one that exists.", maxSeries)
	}
	switch next := change.NextNumber; {
	case next == nil:
		problems.Add("/next_number", fault.Required, "Give the next document's number: 1 for a series never used, or one past the last that another system issued.")
	case *next < 1 || *next > receipt.MaxNumber:
		problems.Add("/next_number", fault.OutOfRange, "Give a number from 1 to %d.", receipt.MaxNumber)
	case *next < series.NextNumber:
		problems.Add("/next_number", fault.OutOfRange, "A series never moves back, since that would repeat a number. Give %d or more.", series.NextNumber)
	}
	return series
}
