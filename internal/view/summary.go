package view

import (
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// Summary is a daily summary or a comunicación de baja.
type Summary struct {
	ID        string              `json:"id"`
	CompanyID string              `json:"company_id"`
	Kind      receipt.SummaryKind `json:"kind" enum:"RC,RA" doc:"RC is a daily summary, and RA a comunicación de baja."`
	Name      string              `json:"name" doc:"As in RC-20270131-1."`
	IssueDate receipt.Date        `json:"issue_date" doc:"That of its documents."`
	Voids     bool                `json:"voids" doc:"Whether it voids its documents or reports them."`
	Lines     int                 `json:"lines"`
	Status    store.SummaryStatus `json:"status" enum:"pending,accepted,refused,lost" doc:"After refused or lost, each document is reconciled or goes in another summary."`
	Ticket    *string             `json:"ticket"`
	Sunat     receipt.Answer      `json:"sunat"`
	Links     SummaryLinks        `json:"links"`
	CreatedAt time.Time           `json:"created_at"`
	UpdatedAt time.Time           `json:"updated_at"`
}

// SummaryLinks lead to a summary's files.
type SummaryLinks struct {
	Self string `json:"self"`
	XML  string `json:"xml"`
	CDR  string `json:"cdr"`
}

func SummaryOf(s *store.Summary) Summary {
	self := "/v1/summaries/" + s.ID
	return Summary{
		ID: s.ID, CompanyID: s.CompanyID, Kind: s.Kind, Name: s.Heading().Label(), IssueDate: s.IssueDate, Voids: s.Voids,
		Lines: s.Lines, Status: s.Status, Ticket: orNull(s.Ticket), Sunat: s.Answer,
		Links: SummaryLinks{Self: self, XML: self + "/xml", CDR: self + "/cdr"}, CreatedAt: s.CreatedAt, UpdatedAt: s.UpdatedAt,
	}
}

// SummaryXML returns a summary's signed bytes, or NotFound in the moment before they are made.
func SummaryXML(q store.Queries, s *store.Summary) (File, error) {
	xml, err := q.SummaryXML(s.ID)
	if err == nil && xml == nil {
		err = fault.New(fault.NotFound, "The summary is not signed yet. Ask again in a moment.")
	}
	return File{s.FileName() + ".xml", XMLType, xml}, err
}
