package api

import (
	"net/http"
	"slices"
	"strconv"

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
			path: "/v1/companies/{id}/series", name: "listSeries", summary: "List a company's series",
			query: []parameter{limitParameter, cursorParameter(isPosition)},
		}, listSeries),
	}
}

func companyID(company *store.Company) string { return company.ID }

// isPosition reports whether text could be a cursor among series, which have no id. Since
// none is ever removed, a series keeps its position among the company's.
func isPosition(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

func listSeries(c *call) (view.List[view.Series], error) {
	if _, err := c.read().Company(c.caller.Scope, c.id()); err != nil {
		return view.List[view.Series]{}, err
	}
	var oldestFirst []*store.Series
	return listPage(c, func(page store.Page) (_ []*store.Series, err error) {
		oldestFirst, err = c.read().Series(c.id())
		rest := slices.Clone(oldestFirst)
		if page.Before != "" {
			rest = rest[:min(len(rest), int(c.integer("cursor")))]
		}
		slices.Reverse(rest)
		return rest, err
	}, func(series *store.Series) string { return strconv.Itoa(slices.Index(oldestFirst, series)) }, plainly(view.SeriesOf))
}
