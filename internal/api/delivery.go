package api

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/delivery"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

var lacksCDR = []fault.Code{fault.CDRNotAvailable}

func (s *Server) deliveryRoutes() []route {
	return append([]route{
		download(route{
			path: "/v1/documents/{id}/cdr", name: "getDocumentCDR", summary: "Download SUNAT's CDR", conflicts: lacksCDR,
		}, view.ZIPType, documentFile(func(c *call, d *store.Document) (view.File, error) { return view.CDR(c.read(), d) })),

		download(route{
			path: "/v1/documents/{id}/cancellation/cdr", name: "getCancellationCDR", summary: "Download the cancellation's CDR", conflicts: lacksCDR,
		}, view.ZIPType, documentFile(func(c *call, d *store.Document) (view.File, error) { return view.CancellationCDR(c.read(), d) })),

		get(route{
			path: "/v1/documents/{id}/attempts", name: "listDocumentAttempts", query: paged,
			summary: "List the calls to SUNAT about a document and its summaries, newest first",
		}, func(c *call) (view.List[view.Attempt], error) {
			_, err := c.read().Document(c.caller.Scope, c.id())
			return listAttempts(c, err)
		}),

		change[delivery.Cancellation, view.Document](route{
			path: "/v1/documents/{id}/cancel", name: "cancelDocument", status: http.StatusAccepted, keyRequired: true,
			summary: "Void a document", conflicts: []fault.Code{fault.DocumentNotCancellable},
		}, func(c *call, claim *idempotency.Claim, in input.Body[delivery.Cancellation]) (jsontext.Value, error) {
			return s.Delivery.Cancel(claim, c.id(), in)
		}),

		change[none, view.Document](route{
			path: "/v1/documents/{id}/retry", name: "retryDocument", status: http.StatusAccepted,
			summary: "Try SUNAT again now, and release the company's held queue",
		}, func(c *call, claim *idempotency.Claim, _ input.Body[none]) (jsontext.Value, error) {
			return s.Delivery.Retry(claim, c.id())
		}),

		change[delivery.Settlement, view.Document](route{
			path: "/v1/documents/{id}/settle", name: "settleDocument",
			summary: "Give a person's verdict on an unconfirmed document", conflicts: []fault.Code{fault.DocumentNotSettleable},
		}, func(c *call, claim *idempotency.Claim, in input.Body[delivery.Settlement]) (jsontext.Value, error) {
			return s.Delivery.Settle(claim, c.id(), in)
		}),

		change[none, view.Company](route{
			path: "/v1/companies/{id}/retry", name: "retryCompany", status: http.StatusAccepted,
			summary: "Send all that a company has waiting now, summaries included",
		}, func(c *call, claim *idempotency.Claim, _ input.Body[none]) (jsontext.Value, error) {
			return s.Delivery.RetryCompany(claim, c.id())
		}),
	}, summaryRoutes()...)
}

func summaryRoutes() []route {
	filters := append([]parameter{
		{name: "company_id"},
		{name: "document_id", doc: "Finds the summaries that have held a document."},
		{name: "status", oneOf: words(store.SummaryStatuses...)},
	}, paged...)
	return []route{
		get(route{
			path: "/v1/summaries", name: "listSummaries", summary: "List daily summaries and comunicaciones de baja, newest first", query: filters,
		}, listSummaries),

		get(route{path: "/v1/summaries/{id}", name: "getSummary", summary: "Read a summary"}, ofSummary(
			func(_ store.Queries, summary *store.Summary) (view.Summary, error) {
				return view.SummaryOf(summary), nil
			})),

		download(route{
			path: "/v1/summaries/{id}/xml", name: "getSummaryXML", summary: "Download a summary's signed XML",
		}, view.XMLType, ofSummary(view.SummaryXML)),

		download(route{
			path: "/v1/summaries/{id}/cdr", name: "getSummaryCDR", summary: "Download a summary's CDR", conflicts: lacksCDR,
		}, view.ZIPType, ofSummary(view.SummaryCDR)),

		get(route{
			path: "/v1/summaries/{id}/attempts", name: "listSummaryAttempts", query: paged,
			summary: "List the calls to SUNAT about a summary, newest first",
		}, func(c *call) (view.List[view.Attempt], error) {
			_, err := c.read().Summary(c.caller.Scope, c.id())
			return listAttempts(c, err)
		}),
	}
}

// ofSummary makes a handler out of a function of the path's summary.
func ofSummary[Out any](show func(store.Queries, *store.Summary) (Out, error)) func(*call) (Out, error) {
	return func(c *call) (out Out, err error) {
		summary, err := c.read().Summary(c.caller.Scope, c.id())
		if err != nil {
			return out, err
		}
		return show(c.read(), summary)
	}
}

func listSummaries(c *call) (view.List[view.Summary], error) {
	filter := store.SummaryFilter{
		CompanyID: c.query.Get("company_id"), DocumentID: c.query.Get("document_id"), Status: store.SummaryStatus(c.query.Get("status")),
	}
	return listPage(c, func(page store.Page) ([]*store.Summary, error) {
		return c.read().Summaries(c.caller.Scope, filter, page)
	}, func(s *store.Summary) string { return s.ID }, plainly(view.SummaryOf))
}

// listAttempts lists those about the path's object, unless finding that within the caller's scope failed.
func listAttempts(c *call, unseen error) (view.List[view.Attempt], error) {
	if unseen != nil {
		return view.List[view.Attempt]{}, unseen
	}
	return listPage(c, func(page store.Page) ([]*store.Attempt, error) {
		return c.read().Attempts(c.id(), page)
	}, func(a *store.Attempt) string { return a.ID }, plainly(view.AttemptOf))
}
