package api

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func (s *Server) companyRoutes() []route {
	return []route{
		change[account.NewCompany, view.Company](route{
			path: "/v1/companies", name: "createCompany", summary: "Create a company", status: http.StatusCreated,
			need: account.Need{WholeAccount: true}, conflicts: []fault.Code{fault.CompanyExists},
		}, func(_ *call, claim *idempotency.Claim, in input.Body[account.NewCompany]) (jsontext.Value, error) {
			return s.Accounts.CreateCompany(claim, in)
		}),

		get(route{
			path: "/v1/companies", name: "listCompanies", summary: "List companies", query: paged,
		}, func(c *call) (view.List[view.Company], error) {
			return listPage(c, func(page store.Page) ([]*store.Company, error) {
				return c.read().Companies(c.caller.Scope, page)
			}, companyID, plainly(view.CompanyOf))
		}),

		get(route{
			path: "/v1/companies/{id}", name: "getCompany", summary: "Read a company",
		}, func(c *call) (view.Company, error) {
			company, err := c.read().Company(c.caller.Scope, c.id())
			if err != nil {
				return view.Company{}, err
			}
			return view.CompanyOf(company), nil
		}),

		change[account.CompanyChange, view.Company](route{
			method: http.MethodPatch, path: "/v1/companies/{id}", name: "updateCompany", summary: "Change a company",
		}, func(c *call, claim *idempotency.Claim, in input.Body[account.CompanyChange]) (jsontext.Value, error) {
			return s.Accounts.UpdateCompany(claim, c.id(), in)
		}),

		change[account.SeriesChange, view.Series](route{
			path: "/v1/companies/{id}/series", name: "saveSeries", status: http.StatusCreated,
			summary: "Create a series, or move one forward and resume it",
		}, func(c *call, claim *idempotency.Claim, in input.Body[account.SeriesChange]) (jsontext.Value, error) {
			return s.Accounts.SaveSeries(claim, c.id(), in)
		}),

		get(route{
			path: "/v1/companies/{id}/series", name: "listSeries", summary: "List all of a company's series",
		}, listSeries),
	}
}

func companyID(company *store.Company) string { return company.ID }

func listSeries(c *call) (list view.List[view.Series], err error) {
	if _, err := c.read().Company(c.caller.Scope, c.id()); err != nil {
		return list, err
	}
	all, err := c.read().Series(c.id())
	for _, series := range slices.Backward(all) {
		list.Data = append(list.Data, view.SeriesOf(series))
	}
	return list, err
}
