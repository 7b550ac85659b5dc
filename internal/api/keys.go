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

func (s *Server) keyRoutes() []route {
	wholeAccount := account.Need{WholeAccount: true}
	return []route{
		change[account.NewKey, view.APIKey](route{
			path: "/v1/keys", name: "createKey", summary: "Create an API key, shown only this once",
			status: http.StatusCreated, need: wholeAccount,
		}, func(_ *call, claim *idempotency.Claim, in input.Body[account.NewKey]) (jsontext.Value, error) {
			return s.Accounts.CreateKey(claim, in)
		}),

		get(route{
			path: "/v1/keys", name: "listKeys", summary: "List API keys, revoked ones too", need: wholeAccount, query: paged,
		}, func(c *call) (view.List[view.APIKey], error) {
			return listPage(c, func(page store.Page) ([]*store.APIKey, error) {
				return c.read().APIKeys(c.caller.Tenant, page)
			}, func(key *store.APIKey) string { return key.ID }, plainly(view.APIKeyOf))
		}),

		change[none, view.APIKey](route{
			method: http.MethodDelete, path: "/v1/keys/{id}", name: "revokeKey", summary: "Revoke an API key", need: wholeAccount,
		}, func(c *call, claim *idempotency.Claim, _ input.Body[none]) (jsontext.Value, error) {
			return s.Accounts.RevokeKey(claim, c.id())
		}),
	}
}
