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

// CompanyName names the company to which a key or a webhook is limited.
func (v *visit) CompanyName(id string) (string, error) {
	if id == "" {
		return "Todas las empresas", nil
	}
	company, err := v.read().Company(v.Caller.Scope, id)
	if err != nil {
		return "", err
	}
	return company.Issuer.LegalName, nil
}

// Reach offers all the companies that the caller sees, or only the one in focus.
func (v *visit) Reach() field {
	var options []string
	if v.SeesAll() {
		options = append(options, "", "Todas las empresas")
	}
	if v.Company != nil {
		options = append(options, v.Company.ID, "Solo "+v.Company.Issuer.LegalName)
	}
	reach := among(catalog(options...), v.Form.Field("/company_id", "Alcance"))
	if v.Company == nil {
		reach.Hint = "Para limitar a una empresa, elígela antes en la barra de arriba."
	}
	return reach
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
