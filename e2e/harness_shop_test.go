package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unavez/unavez/internal/view"
)

// keepSelling posts boletas from several clients until stop, which returns those acknowledged.
func (c caller) keepSelling() (sold *atomic.Int64, stop func() []view.Document) {
	var (
		clients   sync.WaitGroup
		stopped   atomic.Bool
		recording sync.Mutex
		replies   []reply
	)
	sold = &atomic.Int64{}
	for range 3 {
		clients.Go(func() {
			for !stopped.Load() {
				if r := c.postWithKey(rand.Text(), "/v1/documents", boleta()); r.status == http.StatusCreated {
					recording.Lock()
					replies = append(replies, r)
					recording.Unlock()
					sold.Add(1)
				}
			}
		})
	}
	halt := func() { stopped.Store(true); clients.Wait() }
	c.t.Cleanup(halt)
	eventually(c.t, "the first sales", func() bool { return sold.Load() > 5 })
	return sold, func() (documents []view.Document) {
		halt()
		for _, r := range replies {
			documents = append(documents, decode[view.Document](r))
		}
		return documents
	}
}

func (c caller) moveSeries(companyID, documentType, series string, next int64) reply {
	return c.post("/v1/companies/"+companyID+"/series",
		object(nil, property("type", documentType), property("series", series), `"next_number": `+strconv.FormatInt(next, 10)))
}

// shopCertificate is a PEM certificate and key, good for 90 days, for otherRUC and for HTTPS on loopback.
var shopCertificate = sync.OnceValues(func() ([]byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "EMPRESA DE PRUEBA S.A.C.", OrganizationalUnit: []string{otherRUC}},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 90), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})...), err
})

// openLiveShop makes a live key and a company that can issue F001 and B001 from 1.
func (s *server) openLiveShop(more ...string) (c caller, companyID string) {
	s.t.Helper()
	certificate, err := shopCertificate()
	if err != nil {
		s.t.Fatal(err)
	}
	c = s.as(s.createKey("--env", "live"))
	companyID = c.createCompany(otherRUC, more...).ID
	c.post("/v1/credentials", object(nil, property("certificate", base64.StdEncoding.EncodeToString(certificate)),
		property("sol_user", "MODDATOS"), property("sol_password", "moddatos"))).is(http.StatusCreated)
	c.moveSeries(companyID, "factura", "F001", 1).is(http.StatusCreated)
	c.moveSeries(companyID, "boleta", "B001", 1).is(http.StatusCreated)
	return c, companyID
}
