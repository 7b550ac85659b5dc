package web

import (
	"cmp"
	"net/url"

	"github.com/unavez/unavez/internal/store"
)

// companyParameter narrows a page to one company. It lives in the address and not
// in the session, so that two tabs can work for two companies.
const companyParameter = "empresa"

// focus finds the company that the address names, or else the only one.
func (v *visit) focus() error {
	sole, err := v.read().SoleCompanyID(v.Caller.Scope)
	v.Sole = sole != ""
	if id := cmp.Or(v.request.PathValue("company"), v.query.Get(companyParameter), sole); id != "" && err == nil {
		v.Company, err = v.read().Company(v.Caller.Scope, id)
	}
	return err
}

// scope is what the page shows: the caller's, narrowed to the company in focus.
func (v *visit) scope() store.Scope {
	if v.Company != nil {
		return v.Company.Scope()
	}
	return v.Caller.Scope
}

// withCompany asks which company a page is for, unless that is known.
func withCompany(next handler) handler {
	return func(v *visit) error {
		if v.Company == nil {
			return v.redirect(v.Chooser())
		}
		return next(v)
	}
}

// Chooser leads to the page that picks a company, and from there back to this part of the dashboard.
func (v *visit) Chooser() string {
	back := homePath
	for _, section := range []string{"/panel/emitir", "/panel/comprobantes", "/panel/exportar", keysPath, webhooksPath} {
		if v.In(section) {
			back = section
		}
	}
	return "/panel/elegir?" + url.Values{"volver": {back}}.Encode()
}

func showChooser(v *visit) error {
	companies, err := v.findCompanies()
	if err != nil {
		return err
	}
	return render(v, "chooser", "Elige una empresa", companies)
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
