package store

import (
	"strings"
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

// key is the value of headKey for the documents behind the head.
func (h Head) key() string { return h.CompanyID + " " + string(h.Queue) + " " + string(h.SendBy) }

// lastKey sorts after every key that starts with a company's id, or with "".
func lastKey(companyID string) string { return companyID + "~" }

const (
	headKey     = `(company_id || ' ' || queue || ' ' || send_by)`
	inTurnOrder = ` ORDER BY next_attempt_at, id`
	// unleased needs the time in $1, and inHead a head's key in $2.
	unleased = `(lease_until IS NULL OR lease_until <= $1)`
	inHead   = `queue IS NOT NULL AND ` + headKey + ` = $2`

	queuedWith = ` FROM documents WHERE queue IS NOT NULL AND ` + headKey
	// selectHeads jumps from each head to the next in the index, so its cost does
	// not grow with their rows. It joins nothing, which leaves no planner a choice.
	selectHeads = `WITH RECURSIVE heads (head) AS (
			SELECT (SELECT ` + headKey + queuedWith + ` > $2 ORDER BY 1 LIMIT 1)
			UNION ALL
			SELECT (SELECT ` + headKey + queuedWith + ` > head ORDER BY 1 LIMIT 1) FROM heads WHERE head < $3
		)
		SELECT head, (SELECT tenant` + queuedWith + ` = head` + inTurnOrder + ` LIMIT 1),
			(SELECT next_attempt_at` + queuedWith + ` = head AND ` + unleased + inTurnOrder + ` LIMIT 1)
		FROM heads WHERE head < $3
		UNION ALL
		SELECT company_id || ' ' || queue || ' ', min(tenant), min(next_attempt_at) FROM summaries
		WHERE queue IS NOT NULL AND company_id >= $2 AND company_id < $3 AND ` + unleased + ` GROUP BY company_id, queue`
)

// Heads lists those of one company or, for the empty id, of all.
func (q Queries) Heads(companyID string, now time.Time) ([]Head, error) {
	return all(q, func(r row) (h Head, err error) {
		var key string
		if err = r.Scan(&key, &h.Tenant, millis{&h.NextAttemptAt}); err == nil {
			parts := strings.Split(key, " ")
			h.CompanyID, h.Queue, h.SendBy = parts[0], Queue(parts[1]), receipt.Date(parts[2])
		}
		return h, err
	}, selectHeads, millis{&now}, companyID, lastKey(companyID))
}

// DueDeliveries lists the documents behind a head that are due and that no worker holds, longest due first.
func (q Queries) DueDeliveries(h Head, now time.Time, limit int) ([]*Delivery, error) {
	// SQLite plans a query afresh for each value of a bare LIMIT parameter.
	return all(q, scanDelivery, selectDeliveries+` WHERE `+inHead+` AND next_attempt_at <= $1 AND `+unleased+inTurnOrder+` LIMIT $3 + 0`,
		millis{&now}, h.key(), limit)
}

// maxSweep bounds the rows that one statement looks through or changes.
const maxSweep = 5000

// Companions lists a document that waits for a summary, and those behind the same head that can share it.
func (q Queries) Companions(h Head, first *Delivery, now time.Time, limit int) ([]*Delivery, error) {
	return all(q, scanDelivery, selectDeliveries+` WHERE id IN (
		SELECT id FROM (SELECT id, issue_date, series, line_limit FROM documents
			WHERE `+inHead+` AND next_attempt_at <= $1`+inTurnOrder+` LIMIT $3) waiting
		WHERE issue_date = $4 AND substr(series, 1, 1) = $5 AND line_limit = $6 LIMIT $7) ORDER BY id`,
		millis{&now}, h.key(), maxSweep, first.IssueDate, first.Series[:1], first.LineLimit, limit)
}

// Hasten brings the rows behind a head forward to a time, except documents dated after today.
func (tx *Tx) Hasten(h Head, to time.Time, today receipt.Date) error {
	tx.Signal(DocumentsDue)
	if h.OfSummaries() {
		return tx.send(`UPDATE summaries SET next_attempt_at = $1 WHERE company_id = $2 AND queue = $3 AND queue IS NOT NULL AND next_attempt_at > $1`,
			millis{&to}, h.CompanyID, h.Queue)
	}
	return tx.send(`UPDATE documents SET next_attempt_at = $1 WHERE id IN (SELECT id FROM documents
		WHERE `+inHead+` AND next_attempt_at > $1 AND (issue_date <= $3 OR queue IN ('send', 'ask'))`+inTurnOrder+` LIMIT $4)`,
		millis{&to}, h.key(), today, maxSweep)
}

// Unwarned lists the pending documents behind a head that were made by a time and have no attention.
func (q Queries) Unwarned(h Head, madeBy time.Time, limit int) ([]*Document, error) {
	return all(q, scanDocument, selectDocuments+` WHERE `+inHead+` AND created_at <= $1 AND attention IS NULL
		AND status = 'pending'`+inTurnOrder+` LIMIT $3`, millis{&madeBy}, h.key(), limit)
}
