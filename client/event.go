package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// maxWebhookBody is several times the largest document.
const maxWebhookBody = 16 << 20

// EventType says what happened.
type EventType string

const (
	DocumentAccepted     EventType = "document.accepted"
	DocumentRejected     EventType = "document.rejected"
	DocumentCancelled    EventType = "document.cancelled"
	DocumentCancelFailed EventType = "document.cancel_failed"
	DocumentAttention    EventType = "document.attention"
	CompanyAttention     EventType = "company.attention"
)

// Event is one change. It may arrive more than once, always with the same ID.
type Event struct {
	ID        string          `json:"id"`
	Type      EventType       `json:"type"`
	Timestamp time.Time       `json:"timestamp"`
	Data      json.RawMessage `json:"data"`

	// Data decoded: Document on a document's event, and Company on a company's.
	Document *Document `json:"-"`
	Company  *Company  `json:"-"`
}

func (e *Event) UnmarshalJSON(text []byte) error {
	type fields Event
	if err := json.Unmarshal(text, (*fields)(e)); err != nil {
		return err
	}
	switch subject, _, _ := strings.Cut(string(e.Type), "."); subject {
	case "document":
		return json.Unmarshal(e.Data, &e.Document)
	case "company":
		return json.Unmarshal(e.Data, &e.Company)
	default:
		return nil
	}
}

// EventBatch is a stretch of the event feed, oldest first.
type EventBatch struct {
	Events []*Event
	// Cursor resumes the feed after these events. Save it once they are handled.
	Cursor string
}

// Events yields the feed from a cursor, or from its start if that is empty,
// and ends when it has caught up. An error is the last thing that it yields.
func (c *Client) Events(ctx context.Context, cursor string) iter.Seq2[*EventBatch, error] {
	return func(yield func(*EventBatch, error) bool) {
		for cursor := cursor; ; {
			read, err := pageAt[Event](ctx, c, "/v1/events", Filter{}, cursor)
			if err != nil {
				yield(nil, err)
				return
			}
			if len(read.Data) == 0 || !yield(&EventBatch{read.Data, read.NextCursor}, nil) {
				return
			}
			cursor = read.NextCursor
		}
	}
}

// VerifyWebhook returns the event in a webhook's request, if it is signed with
// the webhook's secret and was sent within five minutes of now.
func VerifyWebhook(r *http.Request, secret string) (*Event, error) {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, fmt.Errorf("reading the webhook's secret: %w", err)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxWebhookBody))
	if err != nil {
		return nil, err
	}
	if err := verifier.Verify(body, r.Header); err != nil {
		return nil, err
	}
	return decode[Event](&response{body: body}, nil)
}
