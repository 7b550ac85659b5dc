// Package view holds the JSON that responses and events share.
package view

import (
	"crypto/hmac"
	"encoding/base64"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

// Document is the shape of what Renderer.Document returns.
type Document struct {
	Standing
	Frozen
}

// Frozen is the part of a document that never changes. It is stored as JSON,
// and shown without being parsed again.
type Frozen struct {
	receipt.Document
	Hash string `json:"hash" doc:"The XML's DigestValue."`
	QR   string `json:"qr" doc:"The text of the printed QR code."`
}

// Standing is the part of a document that says whose it is and how it is doing.
type Standing struct {
	ID                 string                `json:"id"`
	Environment        store.Environment     `json:"environment" enum:"test,live"`
	CompanyID          string                `json:"company_id"`
	ExternalID         *string               `json:"external_id"`
	ReplacesDocumentID *string               `json:"replaces_document_id"`
	Status             receipt.Status        `json:"status" enum:"pending,accepted,rejected,cancelling,cancelled"`
	Sunat              receipt.Answer        `json:"sunat"`
	Attention          *receipt.Attention    `json:"attention"`
	Cancellation       *receipt.Cancellation `json:"cancellation"`
	Settlement         *receipt.Settlement   `json:"settlement,omitzero" doc:"Present when a person, not SUNAT, gave the verdict."`
	SendBy             receipt.Date          `json:"send_by" doc:"The last day on which SUNAT takes the document in time."`
	Links              Links                 `json:"links"`
	CreatedAt          time.Time             `json:"created_at"`
	UpdatedAt          time.Time             `json:"updated_at"`
}

// Links lead to a document's files.
type Links struct {
	Self   string `json:"self"`
	XML    string `json:"xml"`
	CDR    string `json:"cdr"`
	PDF    string `json:"pdf"`
	Public string `json:"public" doc:"The buyer's page. It needs no API key, so give it only to the buyer."`
}

// Renderer writes documents as callers see them.
type Renderer struct {
	Keyring *secret.Keyring
	// PublicURL is where buyers reach this server, without a final slash.
	PublicURL string
}

// Document renders a stored document.
func (r Renderer) Document(d *store.Document) (jsontext.Value, error) {
	frozen, err := d.Body.Content()
	if err != nil {
		return nil, err
	}
	return r.WithFrozen(d, frozen)
}

// WithFrozen is Document for a caller who has the JSON of its Frozen at hand.
func (r Renderer) WithFrozen(d *store.Document, frozen []byte) (jsontext.Value, error) {
	self := "/v1/documents/" + d.ID
	standing, err := json.Marshal(&Standing{
		ID: d.ID, Environment: d.Tenant.Environment(), CompanyID: d.CompanyID,
		ExternalID: orNull(d.ExternalID), ReplacesDocumentID: orNull(d.ReplacesID),
		Status: d.State.Status(), Sunat: d.State.Sunat, Attention: d.State.Attention,
		Cancellation: d.State.Cancellation, Settlement: d.State.Settlement, SendBy: d.SendBy,
		Links:     Links{Self: self, XML: self + "/xml", CDR: self + "/cdr", PDF: self + "/pdf", Public: r.BuyerURL(d.ID)},
		CreatedAt: instant(d.CreatedAt), UpdatedAt: instant(d.UpdatedAt),
	})
	if err != nil {
		return nil, err
	}
	// Join the two objects into one.
	standing[len(standing)-1] = ','
	return append(standing, frozen[1:]...), nil
}

// BuyerPath is where the buyer's page lies, followed by its token.
const BuyerPath = "/c/"

// BuyerURL returns the unguessable link to one document's page.
func (r Renderer) BuyerURL(documentID string) string {
	return r.PublicURL + BuyerPath + r.buyerToken(documentID)
}

// BuyerDocumentID returns the document that a link's token opens.
func (r Renderer) BuyerDocumentID(token string) (id string, genuine bool) {
	id, _, _ = strings.Cut(token, ".")
	return id, hmac.Equal([]byte(token), []byte(r.buyerToken(id)))
}

func (r Renderer) buyerToken(documentID string) string {
	proof := r.Keyring.Fingerprint("buyer's link", []byte(documentID))
	return documentID + "." + base64.RawURLEncoding.EncodeToString(proof[:18])
}
