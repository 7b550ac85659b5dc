package store

import "time"

// MailDue is signalled when there is a new mail to send.
const MailDue Topic = "mail due"

// Mail is a document on its way to its buyer.
type Mail struct {
	DocumentID string
	Status     NoticeStatus
	// Attempts counts those begun, which fences a worker whose lease ran out.
	Attempts      int
	NextAttemptAt time.Time
	// Error is why the last attempt failed.
	Error     string
	CreatedAt time.Time
	UpdatedAt time.Time
}

func (tx *Tx) addMail(d *Document) error {
	tx.Signal(MailDue)
	return tx.send(`INSERT INTO mails (document_id, status, attempts, next_attempt_at, created_at, updated_at)
		VALUES ($1, 'pending', 0, $2, $2, $2) ON CONFLICT DO NOTHING`, d.ID, millis{&d.UpdatedAt})
}

const mailColumns = `document_id, status, attempts, next_attempt_at, error, created_at, updated_at`

func scanMail(r row) (*Mail, error) {
	m := &Mail{}
	return m, r.Scan(&m.DocumentID, &m.Status, &m.Attempts, millis{&m.NextAttemptAt}, optional{&m.Error},
		millis{&m.CreatedAt}, millis{&m.UpdatedAt})
}

// Mail returns a document's mail, or nil if none was queued.
func (q Queries) Mail(documentID string) (*Mail, error) {
	return one(q, scanMail, `SELECT `+mailColumns+` FROM mails WHERE document_id = $1`, documentID)
}

// HasDueMail reports whether there is any to claim.
func (q Queries) HasDueMail(now time.Time) (bool, error) {
	return one(q, scanValue[bool], `SELECT coalesce(min(next_attempt_at) <= $1, false) FROM mails WHERE next_attempt_at IS NOT NULL`, millis{&now})
}

// ClaimMails leases those that have been due the longest.
func (tx *Tx) ClaimMails(now, until time.Time, limit int) ([]*Mail, error) {
	return all(tx.Queries, scanMail, `WITH due AS MATERIALIZED
			(SELECT document_id FROM mails WHERE next_attempt_at <= $1 ORDER BY next_attempt_at LIMIT $3`+tx.rowLock()+`)
		UPDATE mails SET attempts = attempts + 1, next_attempt_at = $2 WHERE document_id IN (SELECT document_id FROM due)
		RETURNING `+mailColumns, millis{&now}, millis{&until}, limit)
}

// SaveMail stores how an attempt went. Only a success counts once a later attempt has begun.
func (tx *Tx) SaveMail(m *Mail) error {
	return tx.send(`UPDATE mails SET status = $2, next_attempt_at = $3, error = $4, updated_at = $5
		WHERE document_id = $1 AND status <> 'delivered' AND (attempts = $6 OR $2 = 'delivered')`,
		m.DocumentID, m.Status, millis{&m.NextAttemptAt}, optional{&m.Error}, millis{&m.UpdatedAt}, m.Attempts)
}
