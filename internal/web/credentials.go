package web

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/view"
)

func (v *visit) credentials() (view.Credentials, error) {
	credentials, err := v.Accounts.Credentials(v.read(), v.Company)
	if err != nil {
		return view.Credentials{}, err
	}
	return credentials.View(v.Company.ID), nil
}

func editCredentials(v *visit) error {
	current, err := v.credentials()
	if err != nil {
		return err
	}
	v.Form.fill("/sol_user", current.SOLUser, "/client_id", current.ClientID, "/ose_url", current.OSEURL, "/provider_ruc", current.ProviderRUC)
	return render(v, "credentials", "Credenciales", current)
}

func uploadCredentials(v *visit) error {
	f := v.Form
	current, err := v.credentials()
	if err != nil {
		return err
	}
	// Only what was changed is sent, so that an untouched form is refused and not taken as new credentials.
	changed := func(field, was string) *string {
		if f.text(field) == was {
			return nil
		}
		return new(f.text(field))
	}
	wanted := account.CredentialsUpload{
		CompanyID: v.Company.ID, Certificate: f.text("/certificate"), CertificatePassword: f.values.Get("/certificate_password"),
		SOLUser: orZero(changed("/sol_user", current.SOLUser)), SOLPassword: f.text("/sol_password"),
		ClientID: changed("/client_id", current.ClientID), ClientSecret: f.text("/client_secret"),
		OSEURL: changed("/ose_url", current.OSEURL), ProviderRUC: changed("/provider_ruc", current.ProviderRUC),
	}
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Accounts.UploadCredentials(claim, bodyOf(f, wanted))
	}, v.Path(), saved, func(v *visit) error { return render(v, "credentials", "Credenciales", current) })
}
