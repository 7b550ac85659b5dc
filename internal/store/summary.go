package store

import (
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

// SummaryStatus is where a summary stands. Only an accepted one is a verdict on its documents.
type SummaryStatus string

const (
	SummaryPending  SummaryStatus = "pending"
	SummaryAccepted SummaryStatus = "accepted"
	SummaryRefused  SummaryStatus = "refused"
	// SummaryLost may have been accepted, but its answer cannot be had.
	SummaryLost SummaryStatus = "lost"
)

// SummaryStatuses lists every status of a summary.
var SummaryStatuses = []SummaryStatus{SummaryPending, SummaryAccepted, SummaryRefused, SummaryLost}

// Summary is a daily summary or a comunicación de baja.
type Summary struct {
	ID string
	// Scope names the summary's tenant and company.
	Scope
	RUC string
	// Kind, MadeOn and Number make its name. IssueDate is that of its documents.
	Kind      receipt.SummaryKind
	MadeOn    receipt.Date
	Number    int
	IssueDate receipt.Date
	// Voids says that its lines void their documents. Otherwise they report them.
	Voids  bool
	Lines  int
	Status SummaryStatus
	Answer receipt.Answer
	Ticket string
	Turn
	SummaryProgress
	// CDRID names the attempt that brought its CDR.
	CDRID     string
	CreatedAt time.Time
	UpdatedAt time.Time
}

// SummaryProgress is what earlier attempts have taught.
type SummaryProgress struct {
	// Failures sets the length of the next wait.
	Failures   int       `json:"failures,omitzero"`
	TicketedAt time.Time `json:"ticketed_at,omitzero"`
	// Misses counts the polls at which SUNAT had no such ticket, or no CDR for it.
	Misses int `json:"misses,omitzero"`
}

// Heading returns the summary without its lines, and with no more of its issuer than the RUC.
func (s *Summary) Heading() *receipt.Summary {
	return &receipt.Summary{Kind: s.Kind, Date: s.MadeOn, Number: s.Number, Issuer: receipt.Issuer{RUC: s.RUC}}
}

// FileName is SUNAT's name for the summary's files, without an extension.
func (s *Summary) FileName() string { return s.Heading().FileName() }

const selectSummaries = `SELECT ` + turnColumns + `, id, tenant, company_id, ruc, kind, made_on, number, issue_date, voids, lines,
	status, answer, ticket, progress, cdr_id, created_at, updated_at FROM summaries`

func scanSummary(r row) (*Summary, error) {
	s := &Summary{}
	return s, r.Scan(append(s.values(), &s.ID, &s.Tenant, &s.CompanyID, &s.RUC, &s.Kind, &s.MadeOn, &s.Number, &s.IssueDate,
		&s.Voids, &s.Lines, &s.Status, asJSON(&s.Answer), optional{&s.Ticket}, asJSON(&s.SummaryProgress), optional{&s.CDRID},
		millis{&s.CreatedAt}, millis{&s.UpdatedAt})...)
}

// Summary returns a summary within the scope, or NotFound.
func (q Queries) Summary(scope Scope, id string) (*Summary, error) {
	s, err := one(q, scanSummary, selectSummaries+` WHERE id = $1`, id)
	if err == nil && (s == nil || s.Tenant != scope.Tenant || !scope.Sees(s.CompanyID)) {
		return nil, fault.Missing("summary")
	}
	return s, err
}

// SummaryFilter narrows a list by each field that is set.
type SummaryFilter struct {
	CompanyID  string
	DocumentID string
	Status     SummaryStatus
}

// Summaries lists those within the scope that pass the filter.
func (q Queries) Summaries(scope Scope, filter SummaryFilter, page Page) ([]*Summary, error) {
	w := scope.where("company_id")
	compare(w, "company_id =", filter.CompanyID)
	compare(w, "status =", filter.Status)
	if filter.DocumentID != "" {
		w.add(`id IN (SELECT summary_id FROM summary_lines WHERE document_id = ` + w.bind(filter.DocumentID) + `)`)
	}
	return all(q, scanSummary, selectSummaries+w.page("id", page), w.args...)
}

// DueSummaries lists the summaries behind a head that are due and that no worker holds, longest due first.
func (q Queries) DueSummaries(h Head, now time.Time, limit int) ([]*Summary, error) {
	return all(q, scanSummary, selectSummaries+` WHERE company_id = $2 AND queue = $3 AND queue IS NOT NULL
		AND next_attempt_at <= $1 AND `+unleased+` ORDER BY next_attempt_at, id LIMIT $4 + 0`, millis{&now}, h.CompanyID, h.Queue, limit)
}

// SummaryLines lists a summary's documents in the order of its lines.
func (q Queries) SummaryLines(id string) ([]*Delivery, error) {
	return all(q, scanDelivery, selectDeliveries+` JOIN summary_lines ON summary_lines.document_id = documents.id
		WHERE summary_id = $1 ORDER BY position`, id)
}

// SummaryXML returns the signed bytes, or nil before they are made.
func (q Queries) SummaryXML(id string) ([]byte, error) {
	packed, err := one(q, scanValue[[]byte], `SELECT xml FROM summary_bodies WHERE id = $1`, id)
	if packed == nil {
		return nil, err
	}
	return Packed(packed).Unpack()
}

// AddSummaryXML keeps the first bytes that it is given.
func (tx *Tx) AddSummaryXML(id string, xml Packed) error {
	return tx.send(`INSERT INTO summary_bodies (id, xml) SELECT id, $2 FROM summaries WHERE id = $1 ON CONFLICT DO NOTHING`, id, []byte(xml))
}

// AddSummary numbers and stores a summary of a locked company, and hands it its documents.
func (tx *Tx) AddSummary(s *Summary, documentIDs []string) (err error) {
	s.Number, err = one(tx.Queries, scanValue[int], `INSERT INTO summary_numbers (company_id, made_on, last) VALUES ($1, $2, 1)
		ON CONFLICT (company_id, made_on) DO UPDATE SET last = summary_numbers.last + 1 RETURNING last`, s.CompanyID, s.MadeOn)
	if err != nil {
		return err
	}
	s.Lines = len(documentIDs)
	err = tx.send(`INSERT INTO summaries (id, tenant, company_id, ruc, kind, made_on, number, issue_date, voids, lines, status, answer,
		created_at, updated_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $13)`,
		s.ID, s.Tenant, s.CompanyID, s.RUC, s.Kind, s.MadeOn, s.Number, s.IssueDate, s.Voids, s.Lines, s.Status, asJSON(&s.Answer),
		millis{&s.CreatedAt})
	for i := 0; i < len(documentIDs) && err == nil; i++ {
		err = tx.send(`INSERT INTO summary_lines (summary_id, position, document_id) VALUES ($1, $2, $3)`, s.ID, i+1, documentIDs[i])
	}
	if err != nil {
		return err
	}
	return tx.send(`UPDATE documents SET queue = 'summarized', holder_id = $1
		WHERE id IN (SELECT document_id FROM summary_lines WHERE summary_id = $1)`, s.ID)
}

// SaveSummary writes what can change in a summary of a locked company.
func (tx *Tx) SaveSummary(s *Summary, now time.Time) error {
	s.UpdatedAt = now
	return tx.send(`UPDATE summaries SET queue = $1, next_attempt_at = $2, holder_id = $3, lease_until = $4, doubt_since = $5,
		status = $6, answer = $7, ticket = $8, progress = $9, cdr_id = $10, updated_at = $11 WHERE id = $12`,
		append(s.values(), s.Status, asJSON(&s.Answer), optional{&s.Ticket}, asJSON(&s.SummaryProgress), optional{&s.CDRID},
			millis{&now}, s.ID)...)
}

// SkipSummaryNumbers makes a company's further summaries of a day take numbers above one.
func (tx *Tx) SkipSummaryNumbers(companyID string, day receipt.Date, through int) error {
	return tx.send(`INSERT INTO summary_numbers (company_id, made_on, last) VALUES ($1, $2, $3)
		ON CONFLICT (company_id, made_on) DO UPDATE SET last = excluded.last WHERE summary_numbers.last < excluded.last`,
		companyID, day, through)
}
