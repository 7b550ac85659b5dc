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
	return []route{
		download(route{
			path: "/v1/documents/{id}/cdr", name: "getDocumentCDR", summary: "Download SUNAT's CDR", conflicts: lacksCDR,
		}, view.ZIPType, ofDocument(func(c *call, d *store.Document) (view.File, error) { return view.CDR(c.read(), d) })),

		download(route{
			path: "/v1/documents/{id}/cancellation/cdr", name: "getCancellationCDR", summary: "Download the cancellation's CDR", conflicts: lacksCDR,
		}, view.ZIPType, ofDocument(func(c *call, d *store.Document) (view.File, error) { return view.CancellationCDR(c.read(), d) })),

		get(route{
			path: "/v1/documents/{id}/attempts", name: "listDocumentAttempts", query: paged,
			summary: "List the calls to SUNAT about a document and its summaries, newest first",
		}, ofDocument(func(c *call, d *store.Document) (view.List[view.Attempt], error) { return listAttempts(c, d.ID) })),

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
	}
}

func listAttempts(c *call, subjectID string) (view.List[view.Attempt], error) {
	return listPage(c, func(page store.Page) ([]*store.Attempt, error) {
		return c.read().Attempts(subjectID, page)
	}, func(a *store.Attempt) string { return a.ID }, plainly(view.AttemptOf))
}
