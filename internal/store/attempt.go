package store

import (
	"encoding/base64"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/sunat"
)

// Attempt is one call to SUNAT.
type Attempt struct {
	ID string
	// SubjectID names the document or the summary that the call was about.
	SubjectID string
	Operation sunat.Operation
	StartedAt time.Time
	// FinishedAt is zero, and Outcome is Uncertain, until a reply is stored.
	FinishedAt time.Time
	Outcome    sunat.Outcome
	Reply      AttemptReply
}

// AttemptReply is what is kept of a sunat.Reply.
type AttemptReply struct {
	HTTPStatus int    `json:"http,omitzero"`
	Code       string `json:"code,omitzero"`
	Message    string `json:"message,omitzero"`
	Failure    string `json:"failure,omitzero"`
	Raw        string `json:"raw,omitzero"`
	// AfterCDR is the rest of Raw, where the CDR's base64 was cut out so as to keep it once.
	AfterCDR string `json:"after,omitzero"`
}

// PackedReply is a reply made ready for FinishAttempt, outside any transaction.
type PackedReply struct {
	rest Packed
	cdr  []byte
}

func PackReply(reply sunat.Reply) (PackedReply, error) {
	kept := AttemptReply{HTTPStatus: reply.HTTPStatus, Code: reply.Code, Message: reply.Message, Failure: reply.Failure, Raw: reply.Raw}
	if len(reply.CDRZip) > 0 {
		if before, after, _ := strings.Cut(reply.Raw, base64.StdEncoding.EncodeToString(reply.CDRZip)); after != "" {
			kept.Raw, kept.AfterCDR = before, after
		}
	}
	text, err := json.Marshal(&kept)
	return PackedReply{Pack(text), reply.CDRZip}, err
}

// BeginAttempt records a call that is about to be made, and returns its id.
func (tx *Tx) BeginAttempt(subjectID string, operation sunat.Operation, now time.Time) (string, error) {
	id := NewID("att")
	return id, tx.send(`INSERT INTO attempts (id, subject_id, operation, started_at) VALUES ($1, $2, $3, $4)`,
		id, subjectID, operation, millis{&now})
}

// FinishAttempt reports false if a restore has removed the attempt. Only SQLite
// is restored under a running server, so PostgreSQL is spared the round trip.
func (tx *Tx) FinishAttempt(id string, outcome sunat.Outcome, reply PackedReply, now time.Time) (found bool, err error) {
	const finish = `UPDATE attempts SET finished_at = $2, outcome = $3, reply = $4, cdr = $5 WHERE id = $1`
	args := []any{id, millis{&now}, outcome, []byte(reply.rest), reply.cdr}
	if tx.postgres {
		return true, tx.send(finish, args...)
	}
	finished, err := tx.exec(finish, args...)
	return finished == 1, err
}

// Attempts lists the calls about a summary, or about a document and the summaries that have held it.
func (q Queries) Attempts(subjectID string, page Page) ([]*Attempt, error) {
	w := &where{}
	subject := w.bind(subjectID)
	w.add(`subject_id IN (SELECT summary_id FROM summary_lines WHERE document_id = ` + subject + ` UNION ALL SELECT ` + subject + `)`)
	// Adding to the column keeps the planner from walking every attempt in order.
	return all(q, scanAttempt, `SELECT id, subject_id, operation, started_at, finished_at, COALESCE(outcome, 'uncertain'), reply, cdr
		FROM attempts`+w.page("id || ''", page), w.args...)
}

func scanAttempt(r row) (*Attempt, error) {
	a := &Attempt{}
	var packed, cdr []byte
	err := r.Scan(&a.ID, &a.SubjectID, &a.Operation, millis{&a.StartedAt}, millis{&a.FinishedAt}, &a.Outcome, &packed, &cdr)
	if err != nil || len(packed) == 0 {
		return a, err
	}
	text, err := Packed(packed).Unpack()
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &a.Reply)
	if reply := &a.Reply; reply.AfterCDR != "" {
		reply.Raw, reply.AfterCDR = reply.Raw+base64.StdEncoding.EncodeToString(cdr)+reply.AfterCDR, ""
	}
	return a, err
}

// CDR is a constancia as it was received.
type CDR struct {
	// SubjectID names the document or the summary that it answers.
	SubjectID string
	ZIP       []byte
}

func (q Queries) cdr(attemptID string, args ...any) (*CDR, error) {
	return one(q, func(r row) (*CDR, error) {
		c := &CDR{}
		return c, r.Scan(&c.SubjectID, &c.ZIP)
	}, `SELECT subject_id, cdr FROM attempts WHERE id = (`+attemptID+`)`, args...)
}

// DocumentCDR returns the CDR that holds a document's verdict, or nil. It is a
// summary's if the document was reported in one.
func (q Queries) DocumentCDR(id string) (*CDR, error) {
	return q.cdr(`SELECT cdr_id FROM documents WHERE id = $1`, id)
}

// CancellationCDR returns the CDR of the summary that voided a document or failed to, or nil.
func (q Queries) CancellationCDR(id string) (*CDR, error) {
	return q.cdr(`SELECT void_cdr_id FROM documents WHERE id = $1`, id)
}

// SummaryCDR returns a summary's CDR, or nil.
func (q Queries) SummaryCDR(id string) (*CDR, error) {
	return q.cdr(`SELECT cdr_id FROM summaries WHERE id = $1`, id)
}
