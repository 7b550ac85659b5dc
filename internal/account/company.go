package account

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// testSeries are those that a test company is born with.
var testSeries = []receipt.Series{
	{Type: receipt.Factura, Name: "F001"}, {Type: receipt.Boleta, Name: "B001"},
	{Type: receipt.CreditNote, Name: "FC01"}, {Type: receipt.CreditNote, Name: "BC01"},
	{Type: receipt.DebitNote, Name: "FD01"}, {Type: receipt.DebitNote, Name: "BD01"},
}

// NewCompany asks for a company.
type NewCompany struct {
	receipt.Issuer
	BoletaDelivery store.BoletaDelivery `json:"boleta_delivery,omitzero" enum:"individual,summary"`
	Logo           string               `json:"logo,omitzero" doc:"A PNG or JPEG in base64."`
}

// CompanyChange alters the fields that it gives.
type CompanyChange struct {
	RUC            *string               `json:"ruc,omitzero" doc:"Cannot change."`
	LegalName      *string               `json:"legal_name,omitzero"`
	TradeName      *string               `json:"trade_name,omitzero" doc:"An empty string removes it."`
	Address        *AddressChange        `json:"address,omitzero"`
	TaxRegime      *receipt.TaxRegime    `json:"tax_regime,omitzero" enum:"general,restaurant"`
	BoletaDelivery *store.BoletaDelivery `json:"boleta_delivery,omitzero" enum:"individual,summary"`
	Logo           *string               `json:"logo,omitzero" doc:"A PNG or JPEG in base64. An empty string removes it."`
}

// AddressChange alters the parts of an address that it gives.
type AddressChange struct {
	Street     *string `json:"street,omitzero"`
	Ubigeo     *string `json:"ubigeo,omitzero"`
	District   *string `json:"district,omitzero"`
	Province   *string `json:"province,omitzero"`
	Department *string `json:"department,omitzero"`
}

// CreateCompany adds a company to the caller's account and environment.
func (s *Service) CreateCompany(claim *idempotency.Claim, in input.Body[NewCompany]) (jsontext.Value, error) {
	draft, err := s.draftCompany(claim.Caller.Tenant, in)
	if err != nil {
		return nil, err
	}
	return idempotency.Commit(claim, func(tx *store.Tx) (view.Company, string, error) {
		err := s.addCompany(tx, draft)
		return view.CompanyOf(draft.Company), draft.ID, err
	})
}

// companyDraft holds what is slow to make, so that the transaction is brief.
type companyDraft struct {
	*store.Company
	logo []byte
	// certificate is set in the test environment alone.
	certificate *sign.Credential
}

func (s *Service) draftCompany(tenant store.Tenant, in input.Body[NewCompany]) (companyDraft, error) {
	now := s.Now()
	var problems fault.Problems
	draft := companyDraft{Company: &store.Company{
		ID: store.NewID("com"), Tenant: tenant, Issuer: in.Value.Issuer, BoletaDelivery: in.Value.BoletaDelivery,
		CreatedAt: now, UpdatedAt: now,
	}}
	checkCompany(draft.Company, &problems)
	draft.logo = readLogo(in.Value.Logo, &problems)
	err := in.Err(problems)
	if err == nil && tenant.Environment() == store.Test {
		draft.certificate, err = sign.SelfSigned(draft.Issuer.RUC, draft.Issuer.LegalName, now)
	}
	return draft, err
}

func (s *Service) addCompany(tx *store.Tx, draft companyDraft) error {
	added, err := tx.AddCompany(draft.Company)
	if err != nil {
		return err
	}
	if !added {
		return fault.New(fault.CompanyExists, "This environment already has a company with RUC %s. GET /v1/companies lists it.", draft.Issuer.RUC)
	}
	if draft.certificate != nil {
		if err := s.saveCredentials(tx, draft.Company, &Credentials{Certificate: draft.certificate, Login: betaLogin}); err != nil {
			return err
		}
		for _, series := range testSeries {
			if err := tx.SaveSeries(&store.Series{CompanyID: draft.ID, Series: series, NextNumber: 1}); err != nil {
				return err
			}
		}
	}
	if err := setLogo(tx, draft.Company, draft.logo); err != nil {
		return err
	}
	return tx.SaveCompany(draft.Company)
}

// UpdateCompany changes a company. Its documents stay as they were issued.
func (s *Service) UpdateCompany(claim *idempotency.Claim, id string, in input.Body[CompanyChange]) (jsontext.Value, error) {
	var problems fault.Problems
	var logo []byte
	if in.Value.Logo != nil {
		logo = readLogo(*in.Value.Logo, &problems)
	}
	return idempotency.Commit(claim, func(tx *store.Tx) (view.Company, string, error) {
		company, err := tx.LockCompany(claim.Caller.Scope, id)
		if err != nil {
			return view.Company{}, "", err
		}
		in.Value.apply(company, &problems)
		err = in.Err(problems)
		if err == nil && in.Value.Logo != nil {
			err = setLogo(tx, company, logo)
		}
		if err != nil {
			return view.Company{}, "", err
		}
		company.UpdatedAt = s.Now()
		return view.CompanyOf(company), id, tx.SaveCompany(company)
	})
}

func (change CompanyChange) apply(company *store.Company, problems *fault.Problems) {
	issuer := &company.Issuer
	if change.RUC != nil && *change.RUC != issuer.RUC {
		problems.Add("/ruc", fault.NotAllowed, "A company's RUC cannot change. Create another company.")
	}
	replace(&issuer.LegalName, change.LegalName)
	replace(&issuer.TradeName, change.TradeName)
	replace(&issuer.TaxRegime, change.TaxRegime)
	replace(&company.BoletaDelivery, change.BoletaDelivery)
	if address := change.Address; address != nil {
		replace(&issuer.Address.Street, address.Street)
		replace(&issuer.Address.Ubigeo, address.Ubigeo)
		replace(&issuer.Address.District, address.District)
		replace(&issuer.Address.Province, address.Province)
		replace(&issuer.Address.Department, address.Department)
	}
	checkCompany(company, problems)
}

func checkCompany(company *store.Company, problems *fault.Problems) {
	company.Issuer.Check(problems)
	company.BoletaDelivery = choose(problems, "/boleta_delivery", company.BoletaDelivery, store.Individually, store.BySummary)
}
