package store

import (
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// SimulatedAnswer is enough to rebuild a CDR.
type SimulatedAnswer struct {
	Code string
	// Notes are the observations, or the reason for a refusal.
	Notes []string
	At    time.Time
}

// SimulatedDocument is an entry in the simulator's register.
type SimulatedDocument struct {
	Name string
	// State is Accepted, Rejected or Cancelled, and empty for a document that the register lacks.
	State    receipt.Status
	Issued   receipt.Date
	Currency string
	Total    decimal.Money
	Buyer    string
	Answer   SimulatedAnswer
}

const simulatedDocumentColumns = `name, state, issued, currency, total, buyer, code, notes, answered_at`

func scanSimulatedDocument(r row) (d SimulatedDocument, err error) {
	err = r.Scan(&d.Name, &d.State, &d.Issued, &d.Currency, &d.Total, &d.Buyer, &d.Answer.Code, asJSON(&d.Answer.Notes), millis{&d.Answer.At})
	return d, err
}

// SimulatedDocument returns a zero entry for a name that the register lacks.
func (q Queries) SimulatedDocument(scope, name string) (SimulatedDocument, error) {
	return one(q, scanSimulatedDocument, `SELECT `+simulatedDocumentColumns+` FROM simulated_documents WHERE scope = $1 AND name = $2`, scope, name)
}

// LockSimulatedIssuer makes a summary, which must be alone, wait for the
// issuer's other sendings, and them for it. Documents do not wait for each other.
func (tx *Tx) LockSimulatedIssuer(scope, ruc string, alone bool) error {
	switch {
	case !tx.postgres:
		return nil
	case alone:
		return tx.send(`SELECT pg_advisory_xact_lock(hashtext($1), hashtext($2))`, scope, ruc)
	default:
		return tx.send(`SELECT pg_advisory_xact_lock_shared(hashtext($1), hashtext($2))`, scope, ruc)
	}
}

const insertSimulatedDocument = `INSERT INTO simulated_documents (scope, ` + simulatedDocumentColumns + `)
	VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (scope, name) `

func (d SimulatedDocument) values(scope string) []any {
	return []any{scope, d.Name, string(d.State), string(d.Issued), d.Currency, int64(d.Total), d.Buyer, d.Answer.Code, asJSON(&d.Answer.Notes), millis{&d.Answer.At}}
}

// AddSimulatedDocument reports false if the name is taken.
func (tx *Tx) AddSimulatedDocument(scope string, d SimulatedDocument) (added bool, err error) {
	rows, err := tx.exec(insertSimulatedDocument+`DO NOTHING`, d.values(scope)...)
	return rows == 1, err
}

// PutSimulatedDocument adds an entry or changes what a summary can: its state, total and buyer.
func (tx *Tx) PutSimulatedDocument(scope string, d SimulatedDocument) error {
	return tx.send(insertSimulatedDocument+`DO UPDATE SET state = excluded.state, total = excluded.total, buyer = excluded.buyer`, d.values(scope)...)
}

// SimulatedSummary is one sending of a summary.
type SimulatedSummary struct {
	Name string
	// Sending counts from 1: a refused summary's name can be used again.
	Sending int
	Ticket  string
	Polled  bool
	Answer  SimulatedAnswer
}

const simulatedSummaryColumns = `name, sending, ticket, polled, code, notes, answered_at`

func scanSimulatedSummary(r row) (s SimulatedSummary, err error) {
	err = r.Scan(&s.Name, &s.Sending, &s.Ticket, &s.Polled, &s.Answer.Code, asJSON(&s.Answer.Notes), millis{&s.Answer.At})
	return s, err
}

// SimulatedSummary returns a zero entry for an unknown ticket.
func (q Queries) SimulatedSummary(scope, ticket string) (SimulatedSummary, error) {
	return one(q, scanSimulatedSummary, `SELECT `+simulatedSummaryColumns+` FROM simulated_summaries WHERE scope = $1 AND ticket = $2`, scope, ticket)
}

// LatestSimulatedSummary returns a zero entry for a name never sent.
func (q Queries) LatestSimulatedSummary(scope, name string) (SimulatedSummary, error) {
	return one(q, scanSimulatedSummary, `SELECT `+simulatedSummaryColumns+` FROM simulated_summaries
		WHERE scope = $1 AND name = $2 ORDER BY sending DESC LIMIT 1`, scope, name)
}

func (tx *Tx) AddSimulatedSummary(scope string, s SimulatedSummary) error {
	return tx.send(`INSERT INTO simulated_summaries (scope, `+simulatedSummaryColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		scope, s.Name, s.Sending, s.Ticket, s.Polled, s.Answer.Code, asJSON(&s.Answer.Notes), millis{&s.Answer.At})
}

func (tx *Tx) PollSimulatedSummary(scope, ticket string) error {
	return tx.send(`UPDATE simulated_summaries SET polled = TRUE WHERE scope = $1 AND ticket = $2`, scope, ticket)
}
