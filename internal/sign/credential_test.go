package sign

import (
	"crypto/x509/pkix"
	"encoding/asn1"
	"strings"
	"testing"
)

func TestSelfSignedSurvivesStorage(t *testing.T) {
	stored, err := Unmarshal(testCredential().Marshal())
	if err != nil {
		t.Fatal(err)
	}
	if !stored.IsTest() || stored.RUC() != ruc || !stored.key.Equal(testCredential().key) {
		t.Errorf("got %s, of RUC %q, test %v", stored.Subject(), stored.RUC(), stored.IsTest())
	}
	if !stored.NotBefore().Before(now) || !stored.ExpiresAt().Equal(now.AddDate(10, 0, 0)) {
		t.Errorf("valid from %v to %v", stored.NotBefore(), stored.ExpiresAt())
	}
	if issued().IsTest() {
		t.Error("an authority's certificate counts as a test one")
	}
	if _, err := Unmarshal(certificatePEM(stored.certificate)); err == nil {
		t.Error("read a credential without a key")
	}
}

func organizationIdentifier(value string) []pkix.AttributeTypeAndValue {
	return []pkix.AttributeTypeAndValue{{Type: asn1.ObjectIdentifier{2, 5, 4, 97}, Value: value}}
}

func TestRUCIsFoundWhereAuthoritiesPutIt(t *testing.T) {
	const person = "10456789019"
	for _, test := range []struct {
		subject pkix.Name
		want    string
	}{
		{pkix.Name{OrganizationalUnit: []string{"EREP_SUNAT_20240012345", ruc}}, ruc},
		{pkix.Name{OrganizationalUnit: []string{"DNI 9999999 RUC " + ruc + " - CERTIFICADO"}}, ruc},
		{pkix.Name{OrganizationalUnit: []string{"RUC" + ruc}}, ruc},
		{pkix.Name{OrganizationalUnit: []string{person}, ExtraNames: organizationIdentifier("NTRPE-" + ruc)}, ruc},
		{pkix.Name{Organization: []string{"EMPRESA S.A.C. RUC:" + ruc}, SerialNumber: person}, ruc},
		{pkix.Name{SerialNumber: "RUC:" + person}, person},
		{pkix.Name{CommonName: "||USO TRIBUTARIO|| EMPRESA CDT " + ruc}, ruc},
		{pkix.Name{OrganizationalUnit: []string{ruc + "1", "51987654321"}, StreetAddress: []string{ruc}}, ""},
	} {
		credential := Credential{certificate: certify(test.subject, issued().key, 1)}
		if got := credential.RUC(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.subject, got, test.want)
		}
	}
}

func TestSubjectIsReadable(t *testing.T) {
	subject := pkix.Name{CommonName: "ÑANDÚ", ExtraNames: organizationIdentifier("NTRPE-" + ruc)}
	credential := Credential{certificate: certify(subject, issued().key, 1)}
	if got := credential.Subject(); !strings.Contains(got, "CN=ÑANDÚ") || !strings.Contains(got, "NTRPE-"+ruc) {
		t.Errorf("got %s", got)
	}
}
