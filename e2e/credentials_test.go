package e2e

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/view"
)

const (
	credentialsPath = "/v1/credentials"
	filePassword    = " contraseña del archivo"
	aYear           = 365 * 24 * time.Hour
)

var (
	taxpayerKey  = sync.OnceValue(func() *rsa.PrivateKey { return surely(rsa.GenerateKey(rand.Reader, 2048)) })
	authorityKey = sync.OnceValue(func() *rsa.PrivateKey { return surely(rsa.GenerateKey(rand.Reader, 1024)) })
)

// certificateOf returns a year's certificate that ends some time from now.
func certificateOf(ruc string, key *rsa.PrivateKey, left time.Duration) *x509.Certificate {
	end := time.Now().Add(left)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "TITULAR", OrganizationalUnit: []string{ruc}}, NotBefore: end.Add(-aYear), NotAfter: end}
	return surely(x509.ParseCertificate(surely(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))))
}

// pemUpload returns the property for a PEM file. Either part may be nil.
func pemUpload(certificate *x509.Certificate, key *rsa.PrivateKey) string {
	var file []byte
	if certificate != nil {
		file = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})
	}
	if key != nil {
		file = append(file, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: surely(x509.MarshalPKCS8PrivateKey(key))})...)
	}
	return fileUpload(file)
}

func ownUpload(ruc string, left time.Duration) string {
	return pemUpload(certificateOf(ruc, taxpayerKey(), left), taxpayerKey())
}

// fileUpload wraps the lines as the base64 command does.
func fileUpload(file []byte) string {
	encoded := slices.Collect(slices.Chunk([]byte(base64.StdEncoding.EncodeToString(file)), 76))
	return property("certificate", string(bytes.Join(encoded, []byte("\n"))))
}

func p12Upload(encoder *pkcs12.Encoder, certificate *x509.Certificate) string {
	chain := []*x509.Certificate{certificateOf("AUTORIDAD", authorityKey(), aYear)}
	return fileUpload(surely(encoder.Encode(taxpayerKey(), certificate, chain, filePassword)))
}

func (c caller) uploadCredentials(properties ...string) reply {
	return c.post(credentialsPath, object(properties))
}

func TestCredentialUploads(t *testing.T) {
	in := newInstall(t)
	s := in.serve("--role", "api", "--allow-private", "127.0.0.1/32")
	for name, test := range map[string]func(*testing.T, caller, view.Company){
		"files": testCertificateFiles, "refusals": testCertificateRefusals, "logins": testLogins,
		"readiness": testReadiness, "expiry": testExpiry,
	} {
		t.Run(name, func(t *testing.T) {
			c := s.as(in.createKey("--env", "live", "--account", name)).during(t)
			test(t, c, c.createCompany(demoRUC))
		})
	}
	t.Run("test takes any RUC's", func(t *testing.T) { s.demo().during(t).uploadCredentials(ownUpload(otherRUC, aYear)).is(201) })
}

func (c caller) readyToIssue(companyID string, more ...string) {
	c.t.Helper()
	c.uploadCredentials(append(more, `"sol_user": "FACTURA1", "sol_password": "clave"`)...).is(201)
	c.post("/v1/companies/"+companyID+"/series", `{"type": "factura", "series": "F001", "next_number": 7}`).is(201)
}

func testCertificateFiles(t *testing.T, c caller, live view.Company) {
	c.readyToIssue(live.ID)
	signedWith := map[string]*x509.Certificate{}
	for name, encoder := range map[string]*pkcs12.Encoder{"RC2": pkcs12.LegacyRC2, "3DES": pkcs12.LegacyDES, "AES": pkcs12.Modern2023, "PEM": nil} {
		certificate := certificateOf(demoRUC, taxpayerKey(), aYear)
		file := pemUpload(certificate, taxpayerKey())
		if encoder != nil {
			file = p12Upload(encoder, certificate)
		}
		shown := decode[view.Credentials](c.uploadCredentials(file, property("certificate_password", filePassword)).is(201))
		if *shown.Subject != "OU="+demoRUC+", CN=TITULAR" || !shown.ExpiresAt.Equal(certificate.NotAfter) || shown.SOLUser != "FACTURA1" {
			t.Errorf("%s: got %s", name, jsonOf(shown))
		}
		signedWith[c.issue(factura()).Links.XML] = certificate
	}
	for link, certificate := range signedWith {
		if !strings.Contains(c.get(link).body, base64.StdEncoding.EncodeToString(certificate.Raw)) {
			t.Errorf("%s does not hold the certificate of its day", link)
		}
	}
}

func testCertificateRefusals(t *testing.T, c caller, _ view.Company) {
	current := certificateOf(demoRUC, taxpayerKey(), aYear)
	kept := c.uploadCredentials(pemUpload(current, taxpayerKey())).is(201)
	for _, wrong := range []struct{ upload, pointer, cause string }{
		{p12Upload(pkcs12.Modern2023, current) + `, "certificate_password": "hunter2"`, "/certificate_password", "Wrong password"},
		{p12Upload(pkcs12.LegacyDES, current), "/certificate_password", "Wrong password"},
		{pemUpload(current, nil), "/certificate", "no_private_key: The certificate cannot be used: the file holds no private key"},
		{pemUpload(nil, taxpayerKey()), "/certificate", "no readable certificate"},
		{pemUpload(current, authorityKey()), "/certificate", "belongs to none"},
		{ownUpload(demoRUC, -time.Minute), "/certificate", "expired: The certificate expired on"},
		{ownUpload(demoRUC, 2*aYear), "/certificate", "not_yet_valid: The certificate is not valid until"},
		{ownUpload(otherRUC, aYear), "/certificate", "belongs to RUC " + otherRUC},
		{ownUpload(otherRUC, aYear) + ", " + property("provider_ruc", buyerRUC), "/certificate", "belongs to RUC " + otherRUC},
		{fileUpload(surely(sign.SelfSigned(demoRUC, "PRUEBA", time.Now())).Marshal()), "/certificate", "test certificate"},
		{fileUpload([]byte("hunter2")), "/certificate", "unknown_format: The certificate cannot be used: the file is neither PKCS#12"},
		{`"certificate": "-----BEGIN hunter2"`, "/certificate", "base64"},
		{`"certificate": "===="`, "/certificate", "base64"},
		{`"certificate_password": "hunter2"`, "/certificate", "Give a certificate"},
		{`"provider_ruc": "20000000002"`, "/provider_ruc", "check digit"},
	} {
		r := c.uploadCredentials(wrong.upload)
		if p := r.invalidAt(wrong.pointer)[0]; !strings.Contains(string(p.Code)+": "+p.Detail, wrong.cause) || strings.Contains(r.body, "hunter2") {
			t.Errorf("wanted %q in %s", wrong.cause, r.body)
		}
	}
	if listed := c.get(credentialsPath).is(200); !strings.Contains(listed.body, kept.body) {
		t.Errorf("a refused upload left %s", listed.body)
	}
	c.uploadCredentials(ownUpload(otherRUC, aYear), property("provider_ruc", otherRUC)).is(201)
	c.uploadCredentials(`"provider_ruc": ""`).invalidAt("/certificate")
}

// Each step starts from what the steps before it left.
func testLogins(t *testing.T, c caller, _ view.Company) {
	certified := decode[view.Credentials](c.uploadCredentials(ownUpload(demoRUC, aYear)).is(201))
	const password = `, "sol_password": "clave"`
	ose := c.url + "/ose" // never called, since this node sends nothing
	for _, step := range []struct{ upload, refusedAt, shown string }{
		{`"sol_password": "clave"`, "/sol_user", ""},
		{`"sol_user": "FACTURA1"`, "/sol_password", ""},
		{`"sol_user": 12345678`, "/sol_user", ""},
		{property("sol_user", demoRUC) + password, "/sol_user", ""},
		{property("sol_user", otherRUC+"FACTURA1") + password, "/sol_user", ""},
		{`"sol_user": "FACTURA1", "sol_password": "a\nb"`, "/sol_password", ""},
		{`"sol_user": " FACTURA1 "` + password, "", "FACTURA1"},
		{property("sol_user", demoRUC+"FACTURA2") + password, "", "FACTURA2"},
		{`"sol_password": "otra"`, "", "FACTURA2"},
		{`"client_id": "app"`, "/client_secret", ""},
		{`"client_secret": "secreto"`, "/client_id", ""},
		{`"client_id": "app", "client_secret": "secreto"`, "", "FACTURA2 app"},
		{`"client_id": "other"`, "/client_secret", ""},
		{`"client_id": ""`, "", "FACTURA2"},
		{property("ose_url", ose), "/sol_password", ""},
		{`"ose_url": "http://127.0.0.2/ose"` + password, "/ose_url", ""},
		{property("ose_url", ose) + password, "", "FACTURA2 " + ose},
		{property("ose_url", ose), "", "FACTURA2 " + ose},
		{property("ose_url", ose+"2"), "/sol_password", ""},
		{`"ose_url": ""`, "/sol_password", ""},
		{`"ose_url": ""` + password, "", "FACTURA2"},
		{property("provider_ruc", otherRUC) + ", " + property("sol_user", otherRUC+"PSE00001") + password, "", "PSE00001"},
	} {
		r := c.uploadCredentials(step.upload)
		if step.refusedAt != "" {
			r.invalidAt(step.refusedAt)
			continue
		}
		got := decode[view.Credentials](r.is(201))
		if strings.TrimSpace(got.SOLUser+" "+got.ClientID+got.OSEURL) != step.shown || !got.ExpiresAt.Equal(*certified.ExpiresAt) {
			t.Errorf("%s gave %s", step.upload, r.body)
		}
	}
}

func testReadiness(t *testing.T, c caller, live view.Company) {
	lacks := func(what string) {
		t.Helper()
		if detail := c.postWithKey("sale", documentsPath, factura()).refused(409, "company_not_ready").Detail; !strings.Contains(detail, what) {
			t.Errorf("wanted %q in %q", what, detail)
		}
	}
	c.post(documentsPath, factura(`"currency": "X"`)).invalidAt("/currency")
	lacks("no factura series")
	c.post("/v1/companies/"+live.ID+"/series", `{"type": "factura", "series": "F001", "next_number": 7}`).is(201)
	lacks("no certificate")
	c.post(documentsPath+"/preview", factura()).is(200)
	c.uploadCredentials(ownUpload(demoRUC, aYear)).is(201)
	lacks("no SOL user")
	c.readyToIssue(live.ID)
	if issued := decode[view.Document](c.postWithKey("sale", documentsPath, factura()).is(201)); issued.Label() != "F001-7" || issued.Environment != "live" {
		t.Errorf("issued %s in %s", issued.Label(), issued.Environment)
	}
}

func testExpiry(t *testing.T, c caller, live view.Company) {
	const day = 24 * time.Hour
	for _, left := range []time.Duration{31 * day, 29 * day, aYear} {
		c.uploadCredentials(ownUpload(demoRUC, left)).is(201)
		attention := decode[view.Company](c.get("/v1/companies/" + live.ID)).Attention
		if warned := attention != nil && attention.Code == receipt.CertificateExpiring; warned != (left < 30*day) {
			t.Errorf("with %v left, attention is %v", left, attention)
		}
	}
	if events := c.get("/v1/events").is(200).body; strings.Count(events, `"company.attention"`) != 1 {
		t.Errorf("the events are %s", events)
	}
	c.readyToIssue(live.ID, ownUpload(demoRUC, 2500*time.Millisecond))
	var r reply
	eventually(t, "the certificate to expire", func() bool {
		r = c.post(documentsPath, factura())
		return r.status != 201
	})
	if detail := r.refused(409, "company_not_ready").Detail; !strings.Contains(detail, "expired on") {
		t.Errorf("the refusal says %q", detail)
	}
}
