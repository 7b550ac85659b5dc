package web

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const keysPath = "/panel/claves"

type keysPage struct {
	listing[*store.APIKey]
	// Secret is a key just created.
	Secret string
}

func listKeys(v *visit) error { return showKeys(v, "") }

func showKeys(v *visit, secret string) error {
	keys, err := listPage(v, func(page store.Page) ([]*store.APIKey, error) {
		return v.read().APIKeys(v.Caller.Tenant, page)
	}, func(key *store.APIKey) string { return key.ID })
	if err != nil {
		return err
	}
	return render(v, "keys", "Claves de API", keysPage{keys, secret})
}

// createKey answers with the page itself: a redirect would have to carry the secret.
func createKey(v *visit) error {
	f := v.Form
	wanted := account.NewKey{Dialect: store.Dialect(f.text("/dialect")), CompanyID: f.text("/company_id"), ReadOnly: f.checked("/read_only")}
	created, err := once[view.APIKey](v, func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Accounts.CreateKey(claim, bodyOf(f, wanted))
	})
	if err != nil {
		return v.orAgain(err, listKeys)
	}
	clear(f.values)
	return showKeys(v, created.value.Key)
}

func revokeKey(v *visit) error {
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Accounts.RevokeKey(claim, v.id())
	}, keysPath, revoked, listKeys)
}
