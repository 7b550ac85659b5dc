package web

import (
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func companyPath(id string) string { return "/panel/empresas/" + id }

func (v *visit) findCompanies() (listing[*store.Company], error) {
	v.Form = newForm(maps.Clone(v.query))
	return listPage(v, func(page store.Page) ([]*store.Company, error) {
		return v.read().CompaniesMatching(v.Caller.Scope, v.Form.text("q"), page)
	}, func(company *store.Company) string { return company.ID })
}

func listCompanies(v *visit) error {
	companies, err := v.findCompanies()
	if err != nil {
		return err
	}
	return render(v, "companies", "Empresas", companies)
}

func showNewCompany(v *visit) error { return render(v, "company_new", "Nueva empresa", struct{}{}) }

func createCompany(v *visit) error {
	f := v.Form
	wanted := account.NewCompany{Issuer: f.issuer(), BoletaDelivery: store.BoletaDelivery(f.text("/boleta_delivery")), Logo: f.text("/logo")}
	created, err := once[view.Company](v, func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Accounts.CreateCompany(claim, bodyOf(f, wanted))
	})
	switch {
	case err != nil:
		return v.orAgain(err, showNewCompany)
	case v.InTest():
		return v.finish(companyPath(created.value.ID), saved)
	default:
		return v.finish(companyPath(created.value.ID)+"/credenciales", saved)
	}
}

func (f *form) issuer() receipt.Issuer {
	return receipt.Issuer{
		RUC: f.text("/ruc"), LegalName: f.text("/legal_name"), TradeName: f.text("/trade_name"),
		Address: f.address("/address"), TaxRegime: receipt.TaxRegime(f.text("/tax_regime")),
	}
}

func (f *form) address(at string) receipt.Address {
	return receipt.Address{
		Street: f.text(at + "/street"), Ubigeo: f.text(at + "/ubigeo"),
		District: f.text(at + "/district"), Province: f.text(at + "/province"), Department: f.text(at + "/department"),
	}
}

func (f *form) fillAddress(at string, a receipt.Address) {
	f.fill(at+"/street", a.Street, at+"/ubigeo", a.Ubigeo, at+"/district", a.District, at+"/province", a.Province, at+"/department", a.Department)
}

// AddressFields lays out the address at a pointer.
func (f *form) AddressFields(at string) []field {
	ubigeo := f.Field(at+"/ubigeo", "Ubigeo")
	ubigeo.Kind, ubigeo.Example = "digits", "150101"
	return []field{
		f.Field(at+"/street", "Calle y número"), f.Field(at+"/district", "Distrito"),
		f.Field(at+"/province", "Provincia"), f.Field(at+"/department", "Departamento"), ubigeo,
	}
}

func editCompany(v *visit) error {
	issuer := v.Company.Issuer
	v.Form.fill("/legal_name", issuer.LegalName, "/trade_name", issuer.TradeName,
		"/tax_regime", string(issuer.TaxRegime), "/boleta_delivery", string(v.Company.BoletaDelivery))
	v.Form.fillAddress("/address", issuer.Address)
	return showCompany(v)
}

func showCompany(v *visit) error { return render(v, "company", v.Company.Issuer.LegalName, struct{}{}) }

func updateCompany(v *visit) error {
	f, issuer := v.Form, v.Form.issuer()
	a := &issuer.Address
	wanted := account.CompanyChange{
		LegalName: &issuer.LegalName, TradeName: &issuer.TradeName, TaxRegime: &issuer.TaxRegime,
		BoletaDelivery: new(store.BoletaDelivery(f.text("/boleta_delivery"))),
		Address:        &account.AddressChange{Street: &a.Street, Ubigeo: &a.Ubigeo, District: &a.District, Province: &a.Province, Department: &a.Department},
	}
	if f.checked("/logo") || f.checked("remove-logo") {
		wanted.Logo = new(f.text("/logo"))
	}
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Accounts.UpdateCompany(claim, v.Company.ID, bodyOf(f, wanted))
	}, companyPath(v.Company.ID), saved, showCompany)
}

func sendLogo(v *visit) error { return v.sendImage(v.Company.LogoID) }

func (v *visit) sendImage(logoID string) error {
	if logoID == "" {
		return fault.Missing("logo")
	}
	image, err := v.read().Logo(logoID)
	if err == nil {
		view.File{Name: "logo.jpg", MediaType: pdf.LogoType, Content: image}.Send(v.response)
	}
	return err
}
