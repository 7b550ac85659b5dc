package store

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

// Head stands for the rows of one company that share a queue and a deadline.
type Head struct {
	Scope
	Queue Queue
	// SendBy is empty for summaries, which so come before any document.
	SendBy receipt.Date
	// NextAttemptAt is the earliest among the rows that no worker holds, or zero if all are held.
	NextAttemptAt time.Time
}

func (h Head) OfSummaries() bool { return h.SendBy == "" }

const (
	// unleased needs the time in $1.
	unleased = `(lease_until IS NULL OR lease_until <= $1)`
	// inHead needs a head's company, queue and deadline in $2 to $4.
	inHead      = `company_id = $2 AND queue = $3 AND send_by = $4 AND queue IS NOT NULL`
	inTurnOrder = ` ORDER BY company_id, queue, send_by, next_attempt_at, id`
	// selectHeads jumps from each head to the next in the index, so its cost does not grow with their rows.
	selectHeads = `WITH RECURSIVE firsts (id) AS (
			SELECT (SELECT id FROM documents WHERE queue IS NOT NULL AND company_id >= $2` + inTurnOrder + ` LIMIT 1)
			UNION ALL
			SELECT (SELECT id FROM documents WHERE queue IS NOT NULL
				AND (company_id, queue, send_by, next_attempt_at) > (head.company_id, head.queue, head.send_by, 9223372036854775807)` + inTurnOrder + ` LIMIT 1)
			FROM firsts JOIN documents head ON head.id = firsts.id WHERE head.company_id <= $3
		)
		SELECT tenant, company_id, queue, send_by, (SELECT next_attempt_at FROM documents WHERE queue IS NOT NULL
			AND company_id = head.company_id AND queue = head.queue AND send_by = head.send_by AND ` + unleased + inTurnOrder + ` LIMIT 1)
		FROM firsts JOIN documents head ON head.id = firsts.id WHERE head.company_id <= $3
		UNION ALL
		SELECT tenant, company_id, queue, '', min(next_attempt_at) FROM summaries
		WHERE queue IS NOT NULL AND company_id BETWEEN $2 AND $3 AND ` + unleased + ` GROUP BY company_id, queue, tenant`
)

// Heads lists those of one company or, for the empty id, of all.
func (q Queries) Heads(companyID string, now time.Time) ([]Head, error) {
	last := companyID
	if companyID == "" {
		last = "~" // after every id
	}
	return all(q, func(r row) (h Head, err error) {
		err = r.Scan(&h.Tenant, &h.CompanyID, &h.Queue, &h.SendBy, millis{&h.NextAttemptAt})
		return h, err
	}, selectHeads, millis{&now}, companyID, last)
}

// DueDeliveries lists the documents behind a head that are due and that no worker holds, longest due first.
func (q Queries) DueDeliveries(h Head, now time.Time, limit int) ([]*Delivery, error) {
	return all(q, scanDelivery, selectDeliveries+` WHERE `+inHead+` AND next_attempt_at <= $1 AND `+unleased+inTurnOrder+` LIMIT $5`,
		millis{&now}, h.CompanyID, h.Queue, h.SendBy, limit)
}

// maxSweep bounds the rows that one statement looks through or changes.
const maxSweep = 5000

// Companions lists a document that waits for a summary, and those behind the same head that can share it.
func (q Queries) Companions(h Head, first *Delivery, now time.Time, limit int) ([]*Delivery, error) {
	return all(q, scanDelivery, selectDeliveries+` WHERE id IN (
		SELECT id FROM (SELECT id, issue_date, series, line_limit FROM documents
			WHERE `+inHead+` AND next_attempt_at <= $1`+inTurnOrder+` LIMIT $5) waiting
		WHERE issue_date = $6 AND substr(series, 1, 1) = $7 AND line_limit = $8 LIMIT $9) ORDER BY id`,
		millis{&now}, h.CompanyID, h.Queue, h.SendBy, maxSweep, first.IssueDate, first.Series[:1], first.LineLimit, limit)
}

// Hasten brings the rows behind a head forward to a time, except documents dated after today.
func (tx *Tx) Hasten(h Head, to time.Time, today receipt.Date) error {
	tx.Signal(DocumentsDue)
	if h.OfSummaries() {
		return tx.send(`UPDATE summaries SET next_attempt_at = $1 WHERE company_id = $2 AND queue = $3 AND queue IS NOT NULL AND next_attempt_at > $1`,
			millis{&to}, h.CompanyID, h.Queue)
	}
	return tx.send(`UPDATE documents SET next_attempt_at = $1 WHERE id IN (SELECT id FROM documents
		WHERE `+inHead+` AND next_attempt_at > $1 AND (issue_date <= $5 OR queue IN ('send', 'ask')) LIMIT $6)`,
		millis{&to}, h.CompanyID, h.Queue, h.SendBy, today, maxSweep)
}

// Unwarned lists the pending documents behind a head that were made by a time and have no attention.
func (q Queries) Unwarned(h Head, madeBy time.Time, limit int) ([]*Document, error) {
	return all(q, scanDocument, selectDocuments+` WHERE `+inHead+` AND created_at <= $1 AND attention IS NULL
		AND status = 'pending'`+inTurnOrder+` LIMIT $5`, millis{&madeBy}, h.CompanyID, h.Queue, h.SendBy, limit)
}

// Backlog is the work that SUNAT has yet to settle, over all tenants.
type Backlog struct {
	// Documents counts those pending or cancelling, and HeldCompanies those whose queue is held.
	Documents, HeldCompanies int64
	// Oldest is when the longest wait began, or zero if nothing waits.
	Oldest time.Time
}

// Backlog reads the queue's index and one row for each queue.
func (q Queries) Backlog() (Backlog, error) {
	return one(q, func(r row) (b Backlog, err error) {
		err = r.Scan(&b.Documents, millis{&b.Oldest}, &b.HeldCompanies)
		return b, err
	}, `SELECT CAST(COALESCE(sum(waiting), 0) AS BIGINT),
		min((SELECT CASE WHEN status = 'cancelling' AND queue <> 'send' THEN updated_at ELSE created_at END FROM documents WHERE id = first_id)),
		(SELECT count(*) FROM holds WHERE cause IS NOT NULL)
		FROM (SELECT count(*) AS waiting, min(id) AS first_id FROM documents WHERE queue IS NOT NULL GROUP BY company_id, queue) queues`)
}

// DoubtUnsettled is for a locked company whose database was restored. Whatever
// was unsettled in the backup may have been sent since, and so may today's summary names.
func (tx *Tx) DoubtUnsettled(companyID string, now time.Time) error {
	tx.Signal(DocumentsDue)
	err := tx.send(`UPDATE documents SET doubt_since = COALESCE(doubt_since, created_at), lease_until = NULL, progress = NULL,
		holder_id = CASE WHEN queue = 'summarized' THEN holder_id END, next_attempt_at = $2,
		queue = CASE WHEN queue = 'summarized' THEN queue ELSE 'ask' END
		WHERE company_id = $1 AND queue IS NOT NULL`, companyID, millis{&now})
	if err != nil {
		return err
	}
	err = tx.send(`UPDATE summaries SET doubt_since = COALESCE(doubt_since, created_at), lease_until = NULL, holder_id = NULL
		WHERE company_id = $1 AND queue IS NOT NULL`, companyID)
	if err != nil {
		return err
	}
	// Fewer summaries than seconds have passed today, and a second restore skips further still.
	today := receipt.DateOf(now)
	return tx.SkipSummaryNumbers(companyID, today, int(now.Sub(today.Start()).Seconds()))
}
