package api

import (
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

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
			summary, err := c.read().Summary(c.caller.Scope, c.id())
			if err != nil {
				return view.List[view.Attempt]{}, err
			}
			return listAttempts(c, summary.ID)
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
