package api

import (
	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/export"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/view"
)

func (s *Server) exportRoutes() []route {
	return []route{
		stream(route{
			path: "/v1/exports", name: "exportMonth", summary: "Download a month's XML, CDRs and sales register",
			query: []parameter{
				{name: "company_id", doc: "May be left out when the key sees exactly one company."},
				{name: "month", required: true, doc: "The month of the issue dates, as YYYY-MM.", valid: export.IsMonth, shape: "a month as YYYY-MM"},
			},
		}, view.ZIPType, exportMonth),
	}
}

func exportMonth(c *call) error {
	company, err := account.CompanyID(c.read(), c.caller.Scope, c.query.Get("company_id"))
	if fault.Is(err, fault.ValidationFailed) {
		return errFilters(fault.Problem{Pointer: "company_id", Code: fault.Required, Detail: fault.From(err).Problems[0].Detail})
	}
	if err != nil {
		return err
	}
	return export.Send(c.response, c.Request, c.server.DB, c.caller.Scope, company, c.query.Get("month"))
}
