package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// Outcome is the server's answer to a change.
type Outcome struct {
	*Document
	// Key is the Idempotency-Key that was sent.
	Key string
	// Replayed means that an earlier attempt made the change. The document is then
	// as it stood at that moment.
	Replayed bool
}

// Issue makes a sale's document, which is pending until SUNAT answers: see Wait.
func (c *Client) Issue(ctx context.Context, sale Sale, options ...Option) (*Outcome, error) {
	body, err := encode(sale)
	if err != nil {
		return nil, err
	}
	return c.IssueJSON(ctx, body, options...)
}

// IssueJSON is Issue for a sale that is already JSON. The bytes go as they are.
func (c *Client) IssueJSON(ctx context.Context, sale []byte, options ...Option) (*Outcome, error) {
	return outcomeOf(c.change(ctx, "/v1/documents", sale, options))
}

// Preview computes a sale, or returns the errors that issuing it would, and spends nothing.
func (c *Client) Preview(ctx context.Context, sale Sale) (*Content, error) {
	body, err := encode(sale)
	if err != nil {
		return nil, err
	}
	return c.PreviewJSON(ctx, body)
}

// PreviewJSON is Preview for a sale that is already JSON.
func (c *Client) PreviewJSON(ctx context.Context, sale []byte) (*Content, error) {
	return decode[Content](c.do(ctx, &request{method: http.MethodPost, path: "/v1/documents/preview", body: sale}))
}

// Cancel asks SUNAT to void a document, which is cancelling until it answers: see Wait.
func (c *Client) Cancel(ctx context.Context, id, reason string, options ...Option) (*Outcome, error) {
	body, err := encode(struct {
		Reason string `json:"reason"`
	}{reason})
	if err != nil {
		return nil, err
	}
	return outcomeOf(c.change(ctx, documentPath(id)+"/cancel", body, options))
}

// Document reads a document as it stands now.
func (c *Client) Document(ctx context.Context, id string) (*Document, error) {
	return documentOf(c.get(ctx, documentPath(id)))
}

// Wait returns a document once it is neither pending nor cancelling. SUNAT may
// be away for hours, so give the context a deadline.
func (c *Client) Wait(ctx context.Context, id string) (*Document, error) {
	const serverWaitSeconds = 30
	for {
		// A node that is stopping answers at once, and must not be asked in a tight loop.
		earliest := time.Now().Add(firstBackoff)
		document, err := documentOf(c.get(ctx, documentPath(id)+"?wait="+strconv.Itoa(serverWaitSeconds)))
		if err != nil || document.Status.Settled() {
			return document, err
		}
		if err := sleep(ctx, time.Until(earliest)); err != nil {
			return nil, err
		}
	}
}

func documentPath(id string) string { return "/v1/documents/" + url.PathEscape(id) }

func documentOf(answer *response, err error) (*Document, error) {
	document, err := decode[Document](answer, err)
	if err != nil {
		return nil, err
	}
	if document.ID == "" {
		return nil, errors.New("the answer is not a document; check the server's URL")
	}
	document.JSON = answer.body
	return document, nil
}

func outcomeOf(answer *response, key string, err error) (*Outcome, error) {
	if err != nil {
		return nil, err
	}
	document, err := documentOf(answer, nil)
	if err != nil {
		// Something claimed success, so the change may have been made.
		return nil, &NoAnswerError{Key: key, Attempts: answer.attempts, Last: err}
	}
	return &Outcome{Document: document, Key: key, Replayed: answer.header.Get("Idempotent-Replayed") == "true"}, nil
}
