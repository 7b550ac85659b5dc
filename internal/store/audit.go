package store

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// Evidence is all that is stored of one document, as of one moment. Nothing in it
// is decoded yet, so that damage to one row does not end the reading.
type Evidence struct {
	ID string
	Scope
	RUC string
	receipt.Name
	IssueDate         receipt.Date
	Currency, Hash    string
	Payable           decimal.Money
	StateJSON, Status string
	// Body and Certificate are nil if they are missing.
	Body        Body
	Certificate []byte
	// Company is the tenant and the RUC of the document's company, or empty if that is missing.
	Company struct {
		Tenant Tenant
		RUC    string
	}
	// NextNumber is the series' counter, or 0 if the series is missing.
	NextNumber int64
	Queue      Queue
	// CDR and VoidCDR have no ZIP if there is none.
	CDR, VoidCDR CDR
}

// Evidence lists up to limit documents by id, after one id and through another.
func (q Queries) Evidence(after, through string, limit int) ([]*Evidence, error) {
	return all(q, func(r row) (*Evidence, error) {
		e := &Evidence{}
		return e, r.Scan(&e.ID, &e.Tenant, &e.CompanyID, &e.RUC, &e.Type, &e.Series, &e.Number, &e.IssueDate, &e.Currency, &e.Hash,
			(*int64)(&e.Payable), &e.StateJSON, &e.Status, (*[]byte)(&e.Body), &e.Certificate,
			&e.Company.Tenant, &e.Company.RUC, &e.NextNumber, optional{(*string)(&e.Queue)},
			optional{&e.CDR.SubjectID}, &e.CDR.ZIP, optional{&e.VoidCDR.SubjectID}, &e.VoidCDR.ZIP)
	}, `SELECT d.id, d.tenant, d.company_id, d.ruc, d.type, d.series, d.number, d.issue_date, d.currency, d.hash,
			d.payable, d.state, d.status, b.body, signer.base64,
			coalesce(c.tenant, ''), coalesce(c.ruc, ''), coalesce(s.next_number, 0),
			d.queue, sent.subject_id, sent.cdr, voided.subject_id, voided.cdr
		FROM (SELECT * FROM documents WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3) AS d
		LEFT JOIN document_bodies AS b ON b.id = d.id
		LEFT JOIN certificates AS signer ON signer.credentials_id = d.credentials_id
		LEFT JOIN companies AS c ON c.id = d.company_id
		LEFT JOIN series AS s ON s.company_id = d.company_id AND s.type = d.type AND s.name = d.series
		LEFT JOIN attempts AS sent ON sent.id = d.cdr_id
		LEFT JOIN attempts AS voided ON voided.id = d.void_cdr_id
		ORDER BY d.id`, after, through, limit)
}

// EverySummary lists up to limit summaries of any tenant by id, after one.
func (q Queries) EverySummary(after string, limit int) ([]*Summary, error) {
	return all(q, scanSummary, selectSummaries+` WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// AttemptCDR returns the CDR that an attempt brought, or nil. Unlike a summary's, it never changes.
func (q Queries) AttemptCDR(id string) (*CDR, error) { return q.cdr(`$1`, id) }

// Run is consecutive numbers of a series, each used Times times.
type Run struct{ First, Last, Times int64 }

// UsedNumbers lists up to limit numbers of a series that follow one and are below its counter, as runs of one.
func (q Queries) UsedNumbers(s *Series, after int64, limit int) ([]Run, error) {
	return all(q, scanRun, `SELECT number, number, count(*) FROM documents
		WHERE company_id = $1 AND series = $2 AND type = $3 AND number > $4 AND number < $5
		GROUP BY number ORDER BY number LIMIT $6`, s.CompanyID, s.Name, s.Type, after, s.NextNumber, limit)
}

// SkippedNumbers lists what SkipNumbers passed over, below a series' counter.
func (q Queries) SkippedNumbers(s *Series) ([]Run, error) {
	return all(q, scanRun, `SELECT first_number, last_number, 1 FROM series_skips
		WHERE company_id = $1 AND name = $2 AND type = $3 AND first_number < $4 ORDER BY first_number`,
		s.CompanyID, s.Name, s.Type, s.NextNumber)
}

func scanRun(r row) (run Run, err error) {
	err = r.Scan(&run.First, &run.Last, &run.Times)
	return run, err
}
