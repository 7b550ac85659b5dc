package client

import (
	"encoding/json"
	"time"
)

// Status is where a document stands.
type Status string

const (
	Pending    Status = "pending"
	Accepted   Status = "accepted"
	Rejected   Status = "rejected"
	Cancelling Status = "cancelling"
	Cancelled  Status = "cancelled"
)

// Settled reports whether SUNAT has nothing more to say.
func (s Status) Settled() bool { return s != Pending && s != Cancelling }

// Document is an issued receipt or note. Text that the server gives as null is empty.
type Document struct {
	ID                 string `json:"id"`
	Environment        string `json:"environment"`
	CompanyID          string `json:"company_id"`
	ExternalID         string `json:"external_id"`
	ReplacesDocumentID string `json:"replaces_document_id"`
	Content
	// Hash is the XML's DigestValue, and QR the text of the printed code.
	Hash string `json:"hash"`
	QR   string `json:"qr"`

	Status       Status        `json:"status"`
	Sunat        Answer        `json:"sunat"`
	Attention    *Attention    `json:"attention"`
	Cancellation *Cancellation `json:"cancellation"`
	Settlement   *Settlement   `json:"settlement,omitzero"`
	SendBy       Date          `json:"send_by"`
	Links        Links         `json:"links"`
	CreatedAt    time.Time     `json:"created_at"`
	UpdatedAt    time.Time     `json:"updated_at"`

	// JSON is the document as the server wrote it. Those in lists and events lack it.
	JSON json.RawMessage `json:"-"`
}

// Answer is what SUNAT said of a document or of its cancellation.
type Answer struct {
	// Code is "0" or four digits, and empty until SUNAT answers.
	Code         string   `json:"code"`
	Message      string   `json:"message"`
	Observations []string `json:"observations"`
	HasCDR       bool     `json:"has_cdr"`
}

// Attention tells a person what happened and what to do.
type Attention struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// Cancellation is a request to void a document, with SUNAT's verdict on it.
type Cancellation struct {
	Reason string `json:"reason"`
	Status Status `json:"status"`
	Sunat  Answer `json:"sunat"`
}

// Settlement records that a person, not SUNAT, gave the verdict.
type Settlement struct {
	Reason   string `json:"reason"`
	APIKeyID string `json:"api_key_id"`
}

// Links lead to a document's files. Public is the buyer's page, which needs no API key.
type Links struct {
	Self   string `json:"self"`
	XML    string `json:"xml"`
	CDR    string `json:"cdr"`
	PDF    string `json:"pdf"`
	Public string `json:"public"`
}
