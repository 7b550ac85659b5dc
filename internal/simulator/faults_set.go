package simulator

import (
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/store"
)

// FaultsPath is where a Handler takes Faults.
const FaultsPath = "/v1/test/faults"

// SetFaults checks and stores a scope's faults, and starts their count and their seeded draws afresh.
func SetFaults(tx *store.Tx, scope string, faults Faults) error {
	var problems fault.Problems
	if faults.Check(&problems); len(problems) > 0 {
		return problems.Err()
	}
	if err := tx.ClearSimulatedFaults(scope); err != nil || faults.Fault == None {
		return err
	}
	settings, err := json.Marshal(faults)
	if err != nil {
		return err
	}
	return tx.SetSimulatedFaults(scope, string(settings), faults.Count)
}

func (s service) takeFaults(body []byte) (response, error) {
	var faults Faults
	if err := json.Unmarshal(body, &faults, json.RejectUnknownMembers(true)); err != nil {
		return problemResponse(fault.New(fault.JSONInvalid, "%v", err))
	}
	var problems fault.Problems
	if faults.Check(&problems); len(problems) > 0 {
		return problemResponse(fault.From(problems.Err()))
	}
	if err := s.db.Write(func(tx *store.Tx) error { return SetFaults(tx, s.scope, faults) }); err != nil {
		return problemResponse(fault.From(err))
	}
	return jsonResponse(http.StatusOK, faults)
}

func problemResponse(e *fault.Error) (response, error) {
	answer, err := jsonResponse(e.Status(), e.Report())
	answer.contentType = fault.ReportType
	return answer, err
}
