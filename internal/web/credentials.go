package web

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/sign"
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
		body, err := v.Accounts.UploadCredentials(claim, bodyOf(f, wanted))
		f.explainCertificate(err)
		return body, err
	}, v.Path(), saved, func(v *visit) error { return render(v, "credentials", "Credenciales", current) })
}

const exportAgain = " Pide a quien te da soporte que lo convierta a PEM, o expórtalo de nuevo como .pfx."

// certificateCauses name in Spanish what the service's one problem code does not tell apart.
var certificateCauses = map[string]string{
	sign.ErrUnknownFormat.Error(): "Este archivo no es un certificado. Sube el .p12 o .pfx que descargaste de SUNAT o de tu proveedor, sin comprimir.",
	sign.ErrLargeFile.Error():     "Este archivo pesa más de 100 KB, así que no es un certificado.",
	sign.ErrNoKey.Error():         "Este archivo no trae la clave privada. Sube el .p12 o .pfx, no el .cer.",
	sign.ErrEncryptedPEM.Error():  "La clave de este PEM está cifrada. Conviértelo a .p12 y súbelo con su contraseña.",
	sign.ErrBER.Error():           "Este certificado está guardado de una forma que no podemos leer." + exportAgain,
	sign.ErrUnsupported.Error():   "Este certificado está dañado o cifrado de una forma que no podemos leer." + exportAgain,
	"expired on":                  "Este certificado ya venció. Sube uno vigente.",
	"not valid until":             "Este certificado aún no entra en vigencia. Súbelo desde su fecha de inicio.",
}

func (f *form) explainCertificate(err error) {
	if !fault.Is(err, fault.ValidationFailed) {
		return
	}
	for cause, words := range certificateCauses {
		if strings.Contains(err.Error(), cause) {
			f.complaints["/certificate"] = words
		}
	}
}
