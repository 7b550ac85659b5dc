package account

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// Credentials are what a company signs and logs in with. They are shared, so never changed in place.
type Credentials struct {
	// ID is the company's CredentialsID, which changes with every upload.
	ID string
	// Certificate is nil until a live company uploads one.
	Certificate *sign.Credential
	Login
}

// Login is how a company reaches SUNAT or its OSE.
type Login struct {
	// SOLUser has no RUC in front.
	SOLUser      string `json:"sol_user"`
	SOLPassword  string `json:"sol_password"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	OSEURL       string `json:"ose_url"`
	ProviderRUC  string `json:"provider_ruc"`
}

// betaLogin is the public one of SUNAT's test service, which the simulator takes too.
var betaLogin = Login{SOLUser: "MODDATOS", SOLPassword: "moddatos"}

// Username is the user as SUNAT wants it, behind the RUC of whoever logs in.
func (l Login) Username(companyRUC string) string {
	return cmp.Or(l.ProviderRUC, companyRUC) + l.SOLUser
}

// storedCredentials is what is sealed in the database.
type storedCredentials struct {
	ID          string `json:"id"`
	Certificate []byte `json:"certificate"`
	Login
}

// Credentials returns a company's credentials, which are empty before the first upload.
func (s *Service) Credentials(q store.Queries, company *store.Company) (*Credentials, error) {
	if company.CredentialsID == "" {
		return &Credentials{}, nil
	}
	if known, ok := s.credentials.Load(company.ID); ok && known.(*Credentials).ID == company.CredentialsID {
		return known.(*Credentials), nil
	}
	sealed, err := q.SealedCredentials(company.ID)
	if err != nil {
		return nil, err
	}
	plain, err := s.Keyring.Open(sealed, credentialsRow(company))
	if err != nil {
		return nil, err
	}
	var stored storedCredentials
	if err := json.Unmarshal(plain, &stored); err != nil {
		return nil, err
	}
	credentials := &Credentials{ID: stored.ID, Login: stored.Login}
	if len(stored.Certificate) > 0 {
		if credentials.Certificate, err = sign.Unmarshal(stored.Certificate); err != nil {
			return nil, err
		}
	}
	s.credentials.Store(company.ID, credentials)
	return credentials, nil
}

// saveCredentials stores credentials under a new id. SaveCompany must follow.
func (s *Service) saveCredentials(tx *store.Tx, company *store.Company, credentials *Credentials) error {
	credentials.ID = store.NewID("cre")
	company.CredentialsID = credentials.ID
	stored := storedCredentials{ID: credentials.ID, Login: credentials.Login}
	if credentials.Certificate != nil {
		stored.Certificate = credentials.Certificate.Marshal()
		company.CertificateExpiresAt = credentials.Certificate.ExpiresAt()
		if err := tx.AddCertificate(credentials.ID, credentials.Certificate.Base64()); err != nil {
			return err
		}
	}
	plain, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	return tx.SaveCredentials(company.ID, s.Keyring.Seal(plain, credentialsRow(company)))
}

func credentialsRow(company *store.Company) string { return "credentials/" + company.ID }

// Ready returns CompanyNotReady unless the credentials can sign and send a document now.
func (c *Credentials) Ready(environment store.Environment, now time.Time) error {
	var lack string
	switch {
	case c.Certificate == nil || environment == store.Live && c.Certificate.IsTest():
		lack = "has no certificate"
	case now.After(c.Certificate.ExpiresAt()):
		lack = "has a certificate that expired on " + string(receipt.DateOf(c.Certificate.ExpiresAt()))
	case c.SOLPassword == "":
		lack = "has no SOL user and password"
	default:
		return nil
	}
	return fault.New(fault.CompanyNotReady, "The company %s. Upload what it needs with POST /v1/credentials.", lack)
}

// View describes the credentials without any secret.
func (c *Credentials) View(companyID string) view.Credentials {
	shown := view.Credentials{
		ID: c.ID, CompanyID: companyID, SOLUser: c.SOLUser, ClientID: c.ClientID, OSEURL: c.OSEURL, ProviderRUC: c.ProviderRUC,
	}
	if c.Certificate != nil {
		shown.Subject, shown.ExpiresAt = new(c.Certificate.Subject()), new(c.Certificate.ExpiresAt().UTC())
		shown.TestCertificate = c.Certificate.IsTest()
	}
	return shown
}
