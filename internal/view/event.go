package view

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// Event is one change to a document or a company: an item of the feed, and a webhook's body.
type Event[Data any] struct {
	ID        string         `json:"id"`
	Type      receipt.Change `json:"type" enum:"document.accepted,document.rejected,document.cancelled,document.cancel_failed,document.attention,company.attention"`
	Timestamp time.Time      `json:"timestamp"`
	Data      Data           `json:"data" doc:"The document as it stood then or, on company.attention, the company."`
}

// Feed is one page of events, oldest first.
type Feed[Data any] struct {
	Data       []Event[Data] `json:"data"`
	NextCursor string        `json:"next_cursor" doc:"Pass it as cursor to resume. It is there on an empty page too."`
	HasMore    bool          `json:"has_more" doc:"Whether more events are already waiting."`
}

// Event renders a stored event.
func (r Renderer) Event(q store.Queries, e *store.Event) (Event[jsontext.Value], error) {
	data, err := r.eventData(q, e)
	return Event[jsontext.Value]{ID: e.ID, Type: e.Type, Timestamp: instant(e.CreatedAt), Data: data}, err
}

func (r Renderer) eventData(q store.Queries, e *store.Event) (jsontext.Value, error) {
	if e.DocumentID == "" {
		company, err := q.Company(e.Scope, e.CompanyID)
		if err != nil {
			return nil, err
		}
		company.Attention = e.Attention
		return json.Marshal(CompanyOf(company))
	}
	document, err := q.Document(e.Scope, e.DocumentID)
	if err != nil {
		return nil, err
	}
	document.State, document.UpdatedAt = *e.State, e.CreatedAt
	return r.Document(document)
}
