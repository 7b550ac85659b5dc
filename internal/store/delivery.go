package store

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

// Queue says what a document or a summary waits for. It is empty once settled.
type Queue string

const (
	// ToSend waits for sendBill or sendSummary, and ToAsk for a look-up or a ticket's poll.
	ToSend Queue = "send"
	ToAsk  Queue = "ask"
	// ToReport and ToVoid wait to share a summary, counting from NextAttemptAt.
	ToReport Queue = "report"
	ToVoid   Queue = "void"
	// Blocked waits for the verdict on its original or its advances, and Summarized for its summary's.
	Blocked    Queue = "blocked"
	Summarized Queue = "summarized"
)

func (q Queue) SharesSummary() bool { return q == ToReport || q == ToVoid }

// Turn is the place of a document or a summary in its company's queues.
type Turn struct {
	Queue         Queue
	NextAttemptAt time.Time
	// HolderID names the attempt that has the row until LeaseUntil, or a Summarized document's summary.
	HolderID   string
	LeaseUntil time.Time
	// DoubtSince is when the first sending began that may have been registered without our hearing so.
	DoubtSince time.Time
}

// InDoubt reports whether any attempt was uncertain.
func (t *Turn) InDoubt() bool { return !t.DoubtSince.IsZero() }

const turnColumns = `queue, next_attempt_at, holder_id, lease_until, doubt_since`

// values are both what turnColumns are read into and what is written to them.
func (t *Turn) values() []any {
	return []any{optional{(*string)(&t.Queue)}, millis{&t.NextAttemptAt}, optional{&t.HolderID}, millis{&t.LeaseUntil}, millis{&t.DoubtSince}}
}

// firstTurn keeps a boleta that is dated ahead out of summaries until its day, as SUNAT demands (2671).
func (d *Document) firstTurn() Turn {
	switch {
	case !d.BySummary:
		return Turn{Queue: ToSend, NextAttemptAt: d.CreatedAt}
	case d.IssueDate > receipt.DateOf(d.CreatedAt):
		return Turn{Queue: ToReport, NextAttemptAt: d.IssueDate.Start()}
	default:
		return Turn{Queue: ToReport, NextAttemptAt: d.CreatedAt}
	}
}

// Delivery is a document with how far its reporting, or its voiding, has come.
type Delivery struct {
	Document
	Turn
	Progress
	// Linked says that it points at other documents of ours.
	Linked bool
	// LineLimit narrows the summaries that it may share, while a refused line is sought. 0 is no limit.
	LineLimit int
	// CDRID and VoidCDRID name the attempts that brought its CDR and its cancellation's.
	CDRID, VoidCDRID string
}

// Progress is what earlier attempts have taught.
type Progress struct {
	// Sent says that the bytes have left, and so may never change.
	Sent bool `json:"sent,omitzero"`
	// Failures sets the length of the next wait.
	Failures int `json:"failures,omitzero"`
	// Question is the next look-up, and Unanswered counts those of this round that failed.
	Question   sunat.Operation `json:"question,omitzero"`
	Unanswered int             `json:"unanswered,omitzero"`
	// NumberHeld says that a look-up of this round found some document under the number.
	NumberHeld bool `json:"number_held,omitzero"`
	// NoCDR says that this round found no CDR under the number.
	NoCDR bool `json:"no_cdr,omitzero"`
	// Setbacks counts the summaries that were refused with the document in them.
	Setbacks int      `json:"setbacks,omitzero"`
	Refusal  *Refusal `json:"refusal,omitzero"`
}

// Refusal is an answer that is not believed until reconciling explains it.
type Refusal struct {
	Outcome sunat.Outcome  `json:"outcome"`
	Answer  receipt.Answer `json:"answer"`
	CDRID   string         `json:"cdr_id,omitzero"`
}

const selectDeliveries = `SELECT ` + documentColumns + `, ` + turnColumns + `, progress, line_limit, cdr_id, void_cdr_id,
	EXISTS (SELECT 1 FROM document_links WHERE document_links.document_id = documents.id) FROM documents`

func scanDelivery(r row) (*Delivery, error) {
	d := &Delivery{}
	into := append(d.fields(), d.values()...)
	return d, r.Scan(append(into, asJSON(&d.Progress), &d.LineLimit, optional{&d.CDRID}, optional{&d.VoidCDRID}, &d.Linked)...)
}

// Delivery returns that of a document of any tenant, or nil.
func (q Queries) Delivery(id string) (*Delivery, error) {
	return one(q, scanDelivery, selectDeliveries+` WHERE id = $1`, id)
}

// updateDelivery takes the parameters of updateArgs.
const updateDelivery = `UPDATE documents SET queue = $1, next_attempt_at = $2, holder_id = $3, lease_until = $4, doubt_since = $5,
	progress = $6, line_limit = $7, cdr_id = $8, void_cdr_id = $9, by_summary = $10`

func (d *Delivery) updateArgs() []any {
	return append(d.values(), asJSON(&d.Progress), d.LineLimit, optional{&d.CDRID}, optional{&d.VoidCDRID}, d.BySummary, d.ID)
}

// SaveDelivery writes all but the state of a document of a locked company.
func (tx *Tx) SaveDelivery(d *Delivery) error {
	return tx.send(updateDelivery+` WHERE id = $11`, d.updateArgs()...)
}

// AwaitsTargets reports whether a document's original, or one of its advances, still lacks a verdict.
func (q Queries) AwaitsTargets(id string) (bool, error) {
	states, err := all(q, func(r row) (state receipt.State, err error) {
		err = r.Scan(asJSON(&state))
		return state, err
	}, `SELECT state FROM documents WHERE id IN (SELECT target_id FROM document_links WHERE document_id = $1)`, id)
	for _, state := range states {
		if state.Verdict == receipt.Pending {
			return true, err
		}
	}
	return false, err
}

// Unblock puts the documents that waited for one back in their queues.
func (tx *Tx) Unblock(targetID string) error {
	return tx.send(`UPDATE documents SET queue = CASE WHEN by_summary THEN 'report' ELSE 'send' END
		WHERE id IN (SELECT document_id FROM document_links WHERE target_id = $1) AND queue || '' = 'blocked'`, targetID)
}

// SkippedSince reports whether a series was moved forward after it gave a number.
func (q Queries) SkippedSince(companyID string, name receipt.Name) (bool, error) {
	return one(q, scanValue[bool], `SELECT EXISTS (SELECT 1 FROM series_skips
		WHERE company_id = $1 AND type = $2 AND name = $3 AND first_number > $4)`, companyID, name.Type, name.Series, name.Number)
}
