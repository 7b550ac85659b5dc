package client

import (
	"context"
	"errors"
	"iter"
	"net/url"
	"strconv"
	"strings"
)

const pageSize = "100"

// Filter narrows a list of documents by each field that is set.
type Filter struct {
	CompanyID  string
	ExternalID string
	Type       Type
	Series     string
	Number     int64
	Status     Status
	// Attention is one code, or "true" for any and "false" for none.
	Attention string
	// Customer is the buyer's id number.
	Customer string
	// From and To bound the issue date, both included.
	From, To Date
}

func (f Filter) query() url.Values {
	query := url.Values{}
	for name, value := range map[string]string{
		"company_id": f.CompanyID, "external_id": f.ExternalID, "type": string(f.Type), "series": f.Series,
		"status": string(f.Status), "attention": f.Attention, "customer": f.Customer, "from": string(f.From), "to": string(f.To),
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if f.Number != 0 {
		query.Set("number", strconv.FormatInt(f.Number, 10))
	}
	return query
}

// Documents yields those that pass a filter, newest first, fetching pages as
// the loop goes. An error is the last thing that it yields.
func (c *Client) Documents(ctx context.Context, filter Filter) iter.Seq2[*Document, error] {
	return list[Document](ctx, c, "/v1/documents", filter)
}

// Find returns the document of the sale that you named externalID, or nil if it
// has none. It is a rejected one only when all of them are, and then the newest.
// companyID may be empty when the API key sees one company.
func (c *Client) Find(ctx context.Context, companyID, externalID string) (found *Document, _ error) {
	if strings.TrimSpace(externalID) == "" {
		return nil, errors.New("the external id to find is empty")
	}
	for document, err := range c.Documents(ctx, Filter{CompanyID: companyID, ExternalID: externalID}) {
		switch {
		case err != nil:
			return nil, err
		case found != nil && found.CompanyID != document.CompanyID:
			return nil, errors.New("several companies have a sale with this external id; name the company")
		case found == nil || document.Status != Rejected:
			found = document
		}
	}
	return found, nil
}

type page[T any] struct {
	Data       []*T   `json:"data"`
	NextCursor string `json:"next_cursor"`
}

// pageAt reads the page that follows a cursor, or the first if that is empty.
func pageAt[T any](ctx context.Context, c *Client, path string, filter Filter, cursor string) (*page[T], error) {
	query := filter.query()
	query.Set("limit", pageSize)
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	read, err := decode[page[T]](c.get(ctx, path+"?"+query.Encode()))
	if err == nil && read.Data == nil {
		// An empty list says that a sale has no document, so it must truly be one.
		return nil, errors.New("the answer is not a list; check the server's URL")
	}
	return read, err
}

func list[T any](ctx context.Context, c *Client, path string, filter Filter) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for cursor, more := "", true; more; more = cursor != "" {
			read, err := pageAt[T](ctx, c, path, filter, cursor)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, item := range read.Data {
				if !yield(item, nil) {
					return
				}
			}
			cursor = read.NextCursor
		}
	}
}
