package api

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func (s *Server) credentialRoutes() []route {
	return []route{
		change[account.CredentialsUpload, view.Credentials](route{
			path: "/v1/credentials", name: "uploadCredentials", status: http.StatusCreated, keyRequired: true,
			summary: "Upload a certificate, a SOL user or both",
		}, func(_ *call, claim *idempotency.Claim, in input.Body[account.CredentialsUpload]) (jsontext.Value, error) {
			return s.Accounts.UploadCredentials(claim, in)
		}),

		get(route{
			path: "/v1/credentials", name: "listCredentials", summary: "List each company's credentials, without secrets",
			query: append([]parameter{{name: "company_id"}}, paged...),
		}, s.listCredentials),
	}
}

func (s *Server) listCredentials(c *call) (view.List[view.Credentials], error) {
	return listPage(c, func(page store.Page) ([]*store.Company, error) {
		return c.read().CompaniesWithCredentials(c.caller.Scope, c.query.Get("company_id"), page)
	}, companyID, func(company *store.Company) (view.Credentials, error) {
		credentials, err := s.Accounts.Credentials(c.read(), company)
		if err != nil {
			return view.Credentials{}, err
		}
		return credentials.View(company.ID), nil
	})
}
