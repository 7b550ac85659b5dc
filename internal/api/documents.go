package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const maxWait = 30 * time.Second

var documentFilters = append([]parameter{
	{name: "company_id"},
	{name: "external_id", doc: "Finds a sale's document, and any rejected ones before it."},
	{name: "type", oneOf: words(receipt.Types...)},
	{name: "series"},
	{name: "number", min: 1, max: receipt.MaxNumber},
	{name: "status", oneOf: words(receipt.Statuses...)},
	{name: "attention", doc: "One code, or true for any and false for none.", oneOf: append(words(receipt.AttentionCodes...), words(store.AnyAttention, store.NoAttention)...)},
	{name: "customer", doc: "The buyer's id_number.", valid: func(typed string) bool { return receipt.IDNumber(typed) != "" }, shape: "a buyer's id_number"},
	{name: "from", doc: "The first issue date.", date: true},
	{name: "to", doc: "The last issue date.", date: true},
}, paged...)

func (s *Server) documentRoutes() []route {
	return []route{
		change[receipt.Sale, view.Document](route{
			path: "/v1/documents", name: "issueDocument", status: http.StatusCreated, keyRequired: true,
			summary: "Issue a factura, boleta or note",
			conflicts: []fault.Code{fault.ExternalIDConflict, fault.CompanyNotReady, fault.SeriesPaused,
				fault.DocumentNotReplaceable, fault.CreditExceedsOriginal},
		}, func(_ *call, claim *idempotency.Claim, sale input.Body[receipt.Sale]) (jsontext.Value, error) {
			return s.Issuing.Issue(claim, sale)
		}),

		ask(route{
			path: "/v1/documents/preview", name: "previewDocument", summary: "Compute a sale without issuing it",
			conflicts: []fault.Code{fault.CompanyNotReady, fault.CreditExceedsOriginal},
		}, func(c *call, sale input.Body[receipt.Sale]) (*receipt.Document, error) {
			return s.Issuing.Preview(c.Context(), c.caller.Scope, sale)
		}),

		getRendered[view.List[view.Document]](route{
			path: "/v1/documents", name: "listDocuments", summary: "List documents, newest first", query: documentFilters,
		}, s.listDocuments),

		getRendered[view.Document](route{
			path: "/v1/documents/{id}", name: "getDocument", summary: "Read a document, or wait for its verdict",
			query: []parameter{{name: "wait", max: 3600, doc: "Seconds to wait while it is pending or cancelling. More than 30 counts as 30."}},
		}, s.getDocument),

		download(route{
			path: "/v1/documents/{id}/xml", name: "getDocumentXML", summary: "Download the signed XML",
		}, view.XMLType, ofDocument(func(c *call, d *store.Document) (view.File, error) {
			return view.XML(c.read(), d)
		})),

		download(route{
			path: "/v1/documents/{id}/pdf", name: "getDocumentPDF", summary: "Download the printed form",
			query: []parameter{{name: "format", doc: "a4 unless given.", oneOf: words(pdf.Formats...)}},
		}, view.PDFType, ofDocument(func(c *call, d *store.Document) (view.File, error) {
			return s.View.PDF(c.read(), d, cmp.Or(pdf.Format(c.query.Get("format")), pdf.A4))
		})),
	}
}

// ofDocument makes a handler out of a function of the path's document.
func ofDocument[Out any](show func(*call, *store.Document) (Out, error)) func(*call) (Out, error) {
	return func(c *call) (out Out, err error) {
		document, err := c.read().Document(c.caller.Scope, c.id())
		if err != nil {
			return out, err
		}
		return show(c, document)
	}
}

func (s *Server) getDocument(c *call) (jsontext.Value, error) {
	patience, cancel := context.WithTimeout(s.Serving, min(time.Duration(c.integer("wait"))*time.Second, maxWait))
	defer cancel()
	document, err := s.DB.SettledDocument(c.Context(), c.caller.Scope, c.id(), patience.Done())
	if err != nil {
		return nil, err
	}
	return s.View.Document(document)
}

func (s *Server) listDocuments(c *call) (jsontext.Value, error) {
	filter := store.DocumentFilter{
		CompanyID: c.query.Get("company_id"), ExternalID: c.query.Get("external_id"),
		Name:   receipt.Name{Type: receipt.Type(c.query.Get("type")), Series: strings.ToUpper(c.query.Get("series")), Number: c.integer("number")},
		Status: receipt.Status(c.query.Get("status")), Attention: receipt.AttentionCode(c.query.Get("attention")),
		Customer: receipt.IDNumber(c.query.Get("customer")), From: receipt.Date(c.query.Get("from")), To: receipt.Date(c.query.Get("to")),
	}
	list, err := listPage(c, func(page store.Page) ([]*store.Document, error) {
		return c.read().Documents(c.caller.Scope, filter, page)
	}, func(d *store.Document) string { return d.ID }, s.View.Document)
	if err != nil {
		return nil, err
	}
	return json.Marshal(list)
}
