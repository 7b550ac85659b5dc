package store

// SimulatedFaults returns a scope's settings, or "" if it has none or they are spent.
func (q Queries) SimulatedFaults(scope string) (string, error) {
	return one(q, scanValue[string], `SELECT settings FROM simulated_faults WHERE scope = $1 AND (remaining IS NULL OR remaining > 0)`, scope)
}

// SetSimulatedFaults takes a count of 0 to mean no end.
func (tx *Tx) SetSimulatedFaults(scope, settings string, count int) error {
	return tx.send(`INSERT INTO simulated_faults (scope, settings, remaining) VALUES ($1, $2, NULLIF(CAST($3 AS BIGINT), 0))
		ON CONFLICT (scope) DO UPDATE SET settings = excluded.settings, remaining = excluded.remaining`, scope, settings, count)
}

// ClearSimulatedFaults also forgets the calls counted.
func (tx *Tx) ClearSimulatedFaults(scope string) error {
	// Calls come first here as in a draw, so the two cannot deadlock.
	if err := tx.send(`DELETE FROM simulated_calls WHERE scope = $1`, scope); err != nil {
		return err
	}
	return tx.send(`DELETE FROM simulated_faults WHERE scope = $1`, scope)
}

// SpendSimulatedFault reports false if none is left, or the settings have changed.
func (tx *Tx) SpendSimulatedFault(scope, settings string) (spent bool, err error) {
	rows, err := tx.exec(`UPDATE simulated_faults SET remaining = remaining - 1 WHERE scope = $1 AND settings = $2 AND remaining > 0`, scope, settings)
	return rows == 1, err
}

// CountSimulatedCall returns how many calls there have been about a subject, this one included.
func (tx *Tx) CountSimulatedCall(scope, subject string) (int64, error) {
	return one(tx.Queries, scanValue[int64], `INSERT INTO simulated_calls (scope, subject, calls) VALUES ($1, $2, 1)
		ON CONFLICT (scope, subject) DO UPDATE SET calls = simulated_calls.calls + 1 RETURNING calls`, scope, subject)
}
