package delivery

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

const (
	buyerRUC  = "20000000001"
	aCustomer = `"customer": {"id_type": "ruc", "id_number": "` + buyerRUC + `", "name": "CLIENTE DE PRUEBA S.A.C."}`
	aLine     = `"lines": [{"description": "Consultoría", "quantity": 1, "unit_price": "118.00"}]`
	aFactura  = `"type": "factura", ` + aCustomer + ", " + aLine
	aBoleta   = `"type": "boleta", ` + aLine
	// withValidity are the credentials that open the validity API.
	withValidity = `"client_id": "id", "client_secret": "secret"`
)

func creditOf(id string) string {
	return fmt.Sprintf(`"type": "credit_note", "reference": {"document_id": %q}, "reason_code": "01", "reason": "Anulación"`, id)
}

// creditOfUnknown is a note that SUNAT refuses, since it lacks the original.
func creditOfUnknown(original receipt.Type, issued receipt.Date) string {
	return fmt.Sprintf(`"type": "credit_note", "reference": {"type": %q, "series": "%s999", "number": 1, "issue_date": %q},
		"reason_code": "01", "reason": "Anulación", %s, %s`, original, strings.ToUpper(string(original[:1])), issued, aCustomer, aLine)
}

func (w *world) dated(days int) string {
	return fmt.Sprintf(`"issue_date": %q`, receipt.DateOf(w.now()).AddDays(days))
}

// shop is a live company, and the person who runs it.
type shop struct {
	*world
	store.Scope
	ruc string
}

// openShop adds a company with every series, a certificate, a login and any further credentials.
func (w *world) openShop(boletas store.BoletaDelivery, credentials ...string) *shop {
	s := &shop{world: w, Scope: store.Scope{Tenant: store.TenantOf("default", store.Live)}}
	for n := 100 * len(must(w.read().Companies(s.Scope, store.Page{Limit: 100}))(w.t)); !receipt.ValidRUC(s.ruc); n++ {
		s.ruc = fmt.Sprintf("201%08d", n)
	}
	s.CompanyID = must(perform(w, s.Scope, fmt.Sprintf(`{"ruc": %q, "legal_name": "EMPRESA DE PRUEBA S.A.C.", "boleta_delivery": %q, "address":
		{"street": "Av. Ejemplo 123", "ubigeo": "150101", "district": "Lima", "province": "Lima", "department": "Lima"}}`, s.ruc, boletas),
		w.accounts.CreateCompany))(w.t)
	s.upload(append(credentials, newCertificate(), login("moddatos"))...)
	for series, kind := range map[string]receipt.Type{"F001": receipt.Factura, "B001": receipt.Boleta,
		"FC01": receipt.CreditNote, "BC01": receipt.CreditNote, "FD01": receipt.DebitNote, "BD01": receipt.DebitNote} {
		s.moveSeries(receipt.Name{Type: kind, Series: series, Number: 1})
	}
	return s
}

func object(properties []string) string { return "{" + strings.Join(properties, ", ") + "}" }

func login(password string) string {
	return fmt.Sprintf(`"sol_user": "MODDATOS", "sol_password": %q`, password)
}

// signingKey is shared, since making a key takes longer than most tests.
var signingKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048) // it fails only for a bad size
	return key
})

// newCertificate returns an upload's property for a certificate like no other.
func newCertificate() string {
	key := signingKey()
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "EMPRESA"}, NotBefore: dawn.AddDate(-1, 0, 0), NotAfter: dawn.AddDate(9, 0, 0)}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key) // if it fails, so does the upload
	file := slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	return fmt.Sprintf(`"certificate": %q`, base64.StdEncoding.EncodeToString(file))
}

func (s *shop) upload(properties ...string) {
	must(perform(s.world, s.Scope, object(properties), s.accounts.UploadCredentials))(s.t)
}

func (s *shop) moveSeries(next receipt.Name) {
	must(perform(s.world, s.Scope, fmt.Sprintf(`{"type": %q, "series": %q, "next_number": %d}`, next.Type, next.Series, next.Number),
		func(claim *idempotency.Claim, in input.Body[account.SeriesChange]) (jsontext.Value, error) {
			return s.accounts.SaveSeries(claim, s.CompanyID, in)
		}))(s.t)
}

func (s *shop) tryIssue(sale ...string) (string, error) {
	return perform(s.world, s.Scope, object(sale), s.issuing.Issue)
}

func (s *shop) issue(sale ...string) string {
	s.t.Helper()
	return must(s.tryIssue(sale...))(s.t)
}

// issueMany issues at once, so that sales share commits, and returns the ids in the order of their numbers.
func (s *shop) issueMany(count int, sale ...string) []string {
	ids := make([]string, count)
	for batch := range slices.Chunk(ids, 64) {
		var issuing sync.WaitGroup
		for i := range batch {
			issuing.Go(func() {
				var err error
				if batch[i], err = s.tryIssue(sale...); err != nil {
					s.t.Error(err)
				}
			})
		}
		issuing.Wait()
	}
	slices.Sort(ids)
	return ids
}

func (s *shop) tryCancel(id string) error {
	_, err := perform(s.world, s.Scope, `{"reason": "Error en el RUC"}`, func(claim *idempotency.Claim, in input.Body[Cancellation]) (jsontext.Value, error) {
		return s.Cancel(claim, id, in)
	})
	return err
}

func (s *shop) cancel(ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		must(id, s.tryCancel(id))(s.t)
	}
}

func (s *shop) retry(id string) {
	must(perform(s.world, s.Scope, `{}`, func(claim *idempotency.Claim, _ input.Body[struct{}]) (jsontext.Value, error) {
		return s.Retry(claim, id)
	}))(s.t)
}

func (s *shop) settle(id string, status receipt.Status) error {
	_, err := perform(s.world, s.Scope, fmt.Sprintf(`{"status": %q, "reason": "Visto en SOL"}`, status),
		func(claim *idempotency.Claim, in input.Body[Settlement]) (jsontext.Value, error) {
			return s.Settle(claim, id, in)
		})
	return err
}

func (s *shop) company() *store.Company { return must(s.read().AnyCompany(s.CompanyID))(s.t) }

func (s *shop) summaries() []*store.Summary {
	return must(s.read().Summaries(s.Scope, store.SummaryFilter{}, store.Page{Limit: 10_000}))(s.t)
}

// rivalIssues has another system's document of S/ 1.00 accepted under a name, an hour ago.
func (s *shop) rivalIssues(name receipt.Name, buyer string) {
	storetest.Write(s.t, s.db, func(tx *store.Tx) error {
		return tx.PutSimulatedDocument(register, store.SimulatedDocument{
			Name: name.FileName(s.ruc), State: receipt.Accepted, Issued: receipt.DateOf(s.now()), Currency: "PEN", Total: 100,
			Buyer: "6-" + buyer, Answer: store.SimulatedAnswer{Code: "0", At: s.now().Add(-time.Hour)},
		})
	})
}

// rivalSummarizes has another system's daily summary accepted under a name of today, unless that is taken.
func (s *shop) rivalSummarizes(number int) {
	name := (&store.Summary{RUC: s.ruc, Kind: receipt.DailySummary, MadeOn: receipt.DateOf(s.now()), Number: number}).FileName()
	storetest.Write(s.t, s.db, func(tx *store.Tx) error {
		if taken, err := tx.LatestSimulatedSummary(register, name); err != nil || taken.Sending > 0 {
			return err
		}
		return tx.AddSimulatedSummary(register, store.SimulatedSummary{
			Name: name, Sending: 1, Ticket: name, Polled: true, Answer: store.SimulatedAnswer{Code: "0", At: s.now()},
		})
	})
}
