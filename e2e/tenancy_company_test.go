package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

func TestCompaniesAndSeries(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		owner := in.serve("--role", "api").demo()
		created := owner.createCompany(otherRUC)
		if created.TaxRegime != "general" || created.BoletaDelivery != "individual" || created.CertificateExpiresAt == nil {
			t.Errorf("a new company is %+v", created)
		}
		owner.post("/v1/companies", `{"ruc": "20000000002", "address": {"street": "Av. Uno", "ubigeo": "99"}, "boleta_delivery": "daily", "logo": "AAAA"}`).
			invalidAt("/ruc", "/legal_name", "/address/ubigeo", "/address/district", "/address/province", "/address/department", "/boleta_delivery", "/logo")
		owner.post(documentsPath, boleta()).invalidAt("/company_id")
		owner.post(documentsPath, boleta(`"currency": "X"`, `"note": 5`, `"expected_total": 1`)).invalidAt("/company_id", "/currency", "/note")
		owner.post(documentsPath+"/preview", boleta(`"company_id": 7`, `"currency": "X"`)).invalidAt("/company_id", "/currency")

		c, path := owner.newKey(property("company_id", created.ID)), "/v1/companies/"+created.ID
		t.Run("series", func(t *testing.T) { testSeriesChanges(t, c.during(t), path+"/series") })
		t.Run("changes", func(t *testing.T) { testCompanyChanges(t, c.during(t), path) })
	})
}

func testSeriesChanges(t *testing.T, c caller, path string) {
	var born []string
	for _, series := range pagesOf[view.Series](c, path+"?limit=4") {
		born = append(born, series.Name)
	}
	if !slices.Equal(born, strings.Fields("BD01 FD01 BC01 FC01 B001 F001")) {
		t.Errorf("a test company is born with %v", born)
	}
	save := func(series string, next int, more ...string) reply {
		return c.post(path, object(more, `"type": "Factura"`, property("series", series), fmt.Sprint(`"next_number": `, next)))
	}
	save("F001", 500).is(201)
	save("F001", 500).is(201)
	save("F001", 499).invalidAt("/next_number")
	save("B002", 0).invalidAt("/series", "/next_number")
	c.post(path, `{"type": "factura", "series": "F009"}`).invalidAt("/next_number")
	c.post(documentsPath, factura(`"series": "F009"`)).invalidAt("/series")

	save("f002", 99_999_999, `"establishment": {"code": "3", "address": {"street": "Calle Sucursal 5", "ubigeo": "040101",
		"district": "Arequipa", "province": "Arequipa", "department": "Arequipa"}}`).is(201)
	save("F002", 99_999_999).is(201) // which keeps the branch
	head, branch := c.issue(factura()), c.issue(factura(`"series": "F002"`))
	if xml := c.get(branch.Links.XML).body; head.Label() != "F001-500" || branch.Label() != "F002-99999999" ||
		!strings.Contains(xml, ">0003</cbc:AddressTypeCode>") || !strings.Contains(xml, "Calle Sucursal 5") {
		t.Errorf("issued %s and %s: %s", head.Label(), branch.Label(), xml)
	}
	c.post(documentsPath, factura(`"series": "F002"`)).refused(409, "series_paused")
	save("F001", 500).invalidAt("/next_number")
}

func testCompanyChanges(t *testing.T, c caller, path string) {
	var logo bytes.Buffer
	if err := png.Encode(&logo, image.NewGray(image.Rect(0, 0, 40, 20))); err != nil {
		t.Fatal(err)
	}
	before := c.issue(factura())
	shown := func() []string {
		return []string{c.get(before.Links.Self).is(200).body, c.get(before.Links.XML).is(200).body, c.get(before.Links.PDF).is(200).body}
	}
	frozen := shown()
	c.send("PATCH", path, `{"ruc": "`+demoRUC+`", "legal_name": "", "tax_regime": "rus", "logo": "==", "trade_name": "Nunca"}`).invalidAt("/ruc", "/legal_name", "/tax_regime", "/logo")
	patched := c.send("PATCH", path, object(nil, property("ruc", otherRUC), `"legal_name": "OTRO NOMBRE S.A.C."`, `"trade_name": null`,
		`"address": {"street": "Jr. Nuevo 9"}`, `"boleta_delivery": "SUMMARY"`, property("logo", base64.StdEncoding.EncodeToString(logo.Bytes())))).is(200)
	changed := decode[view.Company](patched)
	if changed.TradeName != "" || changed.Address.Street != "Jr. Nuevo 9" || changed.Address.Ubigeo != "150101" || changed.BoletaDelivery != "summary" ||
		!changed.HasLogo || c.get(path).body != patched.body {
		t.Errorf("the company is now %s", patched.body)
	}
	if !slices.Equal(shown(), frozen) {
		t.Error("an issued document changed with its company")
	}
	if after := c.issue(factura()); after.Issuer != changed.Issuer {
		t.Errorf("a new document is from %+v", after.Issuer)
	}
	if decode[view.Company](c.send("PATCH", path, `{"logo": ""}`).is(200)).HasLogo {
		t.Error("the logo stays")
	}
}

func TestPausedSeriesResumesWhenMovedForward(t *testing.T) {
	c := newInstall(t).serve().demo()
	c.setFaults(`{"fault": "code", "code": "1033", "count": 1}`)
	path := "/v1/companies/" + c.reaches(c.issue(factura()).ID, receipt.Rejected).CompanyID + "/series"
	c.postWithKey("next", documentsPath, factura()).refused(409, "series_paused")
	c.post(documentsPath, factura(`"currency": "X"`)).invalidAt("/currency")
	c.issue(boleta())
	paused := slices.DeleteFunc(pagesOf[view.Series](c, path+"?limit=100"), func(series view.Series) bool { return !series.Paused })
	if len(paused) != 1 || paused[0].Name != "F001" || paused[0].Attention.Code != receipt.NumberTaken {
		t.Errorf("the paused series are %s", jsonOf(paused))
	}
	c.post(path, `{"type": "factura", "series": "F001", "next_number": 80}`).is(201)
	if next := decode[view.Document](c.postWithKey("next", documentsPath, factura()).is(201)); c.reaches(next.ID, receipt.Accepted).Number != 80 {
		t.Errorf("the series resumed at %d", next.Number)
	}
}
