package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
)

func (s *Server) simulatorRoutes() []route {
	return []route{
		change[simulator.Faults, simulator.Faults](route{
			path: "/v1/test/faults", name: "setFaults", summary: "Make the simulator misbehave for this account, or behave again",
			need: account.Need{Test: true, WholeAccount: true},
		}, setFaults),
	}
}

func setFaults(c *call, claim *idempotency.Claim, in input.Body[simulator.Faults]) (jsontext.Value, error) {
	var problems fault.Problems
	in.Value.Check(&problems)
	if err := in.Err(problems); err != nil {
		return nil, err
	}
	return idempotency.Commit(claim, func(tx *store.Tx) (simulator.Faults, string, error) {
		return in.Value, "", simulator.SetFaults(tx, string(c.caller.Tenant), in.Value)
	})
}
