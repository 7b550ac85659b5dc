package account

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const (
	maxLoginLength = 200
	rucLength      = 11
	// clockSlack lets in a certificate made a moment ago on a machine whose clock runs ahead.
	clockSlack = 5 * time.Minute
)

// CredentialsUpload replaces the credentials that it gives and keeps the rest.
type CredentialsUpload struct {
	CompanyID           string  `json:"company_id,omitzero" doc:"May be left out when the API key sees exactly one company."`
	Certificate         string  `json:"certificate,omitzero" doc:"A .p12, .pfx or PEM file in base64."`
	CertificatePassword string  `json:"certificate_password,omitzero" input:"verbatim"`
	SOLUser             string  `json:"sol_user,omitzero" doc:"The secondary SOL user, with or without the RUC in front."`
	SOLPassword         string  `json:"sol_password,omitzero"`
	ClientID            *string `json:"client_id,omitzero" doc:"For SUNAT's validity API. An empty string removes it."`
	ClientSecret        string  `json:"client_secret,omitzero"`
	OSEURL              *string `json:"ose_url,omitzero" doc:"An OSE's billService. An empty string goes back to SUNAT. Changing it needs sol_password again."`
	ProviderRUC         *string `json:"provider_ruc,omitzero" doc:"The provider (PSE) that signs and logs in for the company. An empty string removes it."`
}

// UploadCredentials changes a company's credentials. Documents already sent keep their bytes.
func (s *Service) UploadCredentials(claim *idempotency.Claim, in input.Body[CredentialsUpload]) (jsontext.Value, error) {
	var problems fault.Problems
	if in.Value.changesNothing() && len(in.Unread) == 0 {
		problems.Add("/certificate", fault.Required, "Give a certificate, a SOL user and password, or another credential to change.")
	}
	certificate := in.Value.readCertificate(s.Now(), &problems)
	return idempotency.Commit(claim, func(tx *store.Tx) (shown view.Credentials, companyID string, err error) {
		if companyID, err = CompanyID(tx.Queries, claim.Caller.Scope, in.Value.CompanyID); err != nil {
			if fault.Is(err, fault.ValidationFailed) {
				err = in.Err(slices.Concat(fault.From(err).Problems, problems))
			}
			return shown, "", err
		}
		company, err := tx.LockCompany(claim.Caller.Scope, companyID)
		if err != nil {
			return shown, "", err
		}
		current, err := s.Credentials(tx.Queries, company)
		if err != nil {
			return shown, "", err
		}
		next := *current
		if in.Value.Certificate != "" {
			next.Certificate = certificate
		}
		s.changeLogin(&next.Login, in.Value, company.Issuer.RUC, &problems)
		checkHolder(&next, company, &problems)
		if err := in.Err(problems); err != nil {
			return shown, "", err
		}
		if err := s.saveCredentials(tx, company, &next); err != nil {
			return shown, "", err
		}
		return next.View(companyID), companyID, tx.SaveCompanyAttention(company, expiryAttention(company, s.Now()), s.Now())
	})
}

func (u CredentialsUpload) changesNothing() bool {
	return u == CredentialsUpload{CompanyID: u.CompanyID, CertificatePassword: u.CertificatePassword}
}

// readCertificate returns nil if the upload has no usable certificate.
func (u CredentialsUpload) readCertificate(now time.Time, problems *fault.Problems) *sign.Credential {
	file := readFile(u.Certificate, "/certificate", problems)
	if file == nil {
		return nil
	}
	certificate, err := sign.Parse(file, u.CertificatePassword)
	switch {
	case errors.Is(err, sign.ErrWrongPassword):
		problems.Add("/certificate_password", fault.Invalid, "Wrong password: %v.", err)
	case err != nil:
		problems.Add("/certificate", unusable(err), "The certificate cannot be used: %v.", err)
	case now.After(certificate.ExpiresAt()):
		problems.Add("/certificate", fault.Expired, "The certificate expired on %s. Upload a current one.", receipt.DateOf(certificate.ExpiresAt()))
	case now.Add(clockSlack).Before(certificate.NotBefore()):
		problems.Add("/certificate", fault.NotYetValid, "The certificate is not valid until %s. Upload it then.", receipt.DateOf(certificate.NotBefore()))
	default:
		return certificate
	}
	return nil
}

// unusable sorts sign.Parse's errors by what would mend the file.
func unusable(err error) fault.ProblemCode {
	switch {
	case errors.Is(err, sign.ErrUnknownFormat), errors.Is(err, sign.ErrLargeFile):
		return fault.UnknownFormat
	case errors.Is(err, sign.ErrEncryptedPEM), errors.Is(err, sign.ErrBER), errors.Is(err, sign.ErrUnsupported), errors.Is(err, sign.ErrCostly):
		return fault.Unreadable
	case errors.Is(err, sign.ErrNoKey):
		return fault.NoPrivateKey
	default:
		return fault.Invalid
	}
}

func (s *Service) changeLogin(login *Login, u CredentialsUpload, companyRUC string, problems *fault.Problems) {
	before := *login
	replace(&login.ProviderRUC, u.ProviderRUC)
	if login.ProviderRUC != "" && !receipt.ValidRUC(login.ProviderRUC) {
		problems.Add("/provider_ruc", fault.Invalid, "Give the provider's RUC: 11 digits, of which the last is a check digit.")
	}

	replace(&login.OSEURL, u.OSEURL)
	if login.OSEURL != before.OSEURL && login.OSEURL != "" {
		if err := s.Guard.CheckURL(login.OSEURL); err != nil {
			problems.Add("/ose_url", fault.Invalid, "This URL is refused: %v.", err)
		}
	}

	if u.SOLUser != "" {
		login.SOLUser = bareUser(u.SOLUser, companyRUC, login.ProviderRUC)
		checkUser(*login, problems)
	}
	switch {
	case u.SOLPassword != "" && u.SOLUser == "" && before.SOLPassword == "":
		problems.Add("/sol_user", fault.Required, "Give the SOL user whose password this is.")
	case u.SOLPassword != "":
		login.SOLPassword = u.SOLPassword
	case u.SOLUser != "":
		problems.Add("/sol_password", fault.Required, "Give the SOL user's password too.")
	case login.OSEURL != before.OSEURL && before.SOLPassword != "":
		problems.Add("/sol_password", fault.Required, "Give the password again when ose_url changes, so that a stored one is never sent somewhere new.")
	}

	replace(&login.ClientID, u.ClientID)
	if u.ClientSecret != "" || login.ClientID != before.ClientID {
		login.ClientSecret = u.ClientSecret
	}
	if login.ClientID != "" && login.ClientSecret == "" {
		problems.Add("/client_secret", fault.Required, "Give the secret that goes with client_id.")
	} else if login.ClientID == "" && login.ClientSecret != "" {
		problems.Add("/client_id", fault.Required, "Give the client_id whose secret this is.")
	}

	checkLoginText("/sol_user", login.SOLUser, problems)
	checkLoginText("/sol_password", login.SOLPassword, problems)
	checkLoginText("/client_id", login.ClientID, problems)
	checkLoginText("/client_secret", login.ClientSecret, problems)
}

// bareUser takes off the RUC that people often type in front of a SOL user.
func bareUser(typed, companyRUC, providerRUC string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(typed, companyRUC), providerRUC))
}

// checkUser refuses a user that SUNAT cannot know. An OSE has rules of its own.
func checkUser(login Login, problems *fault.Problems) {
	switch user := login.SOLUser; {
	case login.OSEURL != "":
	case user == "":
		problems.Add("/sol_user", fault.Invalid, "This is only the RUC. Give the secondary SOL user, such as FACTURA1.")
	case len(user) >= rucLength && receipt.ValidRUC(user[:rucLength]):
		problems.Add("/sol_user", fault.Mismatch, "The user starts with another taxpayer's RUC. Give the company's own user, or name its provider in provider_ruc.")
	}
}

func checkLoginText(pointer, text string, problems *fault.Problems) {
	if len(text) > maxLoginLength || strings.ContainsFunc(text, unicode.IsControl) {
		problems.Add(pointer, fault.Invalid, "Give at most %d characters on one line.", maxLoginLength)
	}
}

// checkHolder keeps a live company from signing with another taxpayer's certificate.
func checkHolder(credentials *Credentials, company *store.Company, problems *fault.Problems) {
	certificate := credentials.Certificate
	if certificate == nil || company.Tenant.Environment() != store.Live {
		return
	}
	if certificate.IsTest() {
		problems.Add("/certificate", fault.NotAllowed, "This is a test certificate. A live company needs one that is registered with SUNAT.")
	} else if holder := certificate.RUC(); holder != "" && holder != company.Issuer.RUC && holder != credentials.ProviderRUC {
		problems.Add("/certificate", fault.Mismatch,
			"The certificate belongs to RUC %s, not to the company's %s. Upload the company's own, or name its provider in provider_ruc.",
			holder, company.Issuer.RUC)
	}
}
