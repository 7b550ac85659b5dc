package e2e

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func blackLogo(t *testing.T) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 40, 20))); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestDashboardSetsUpALiveCompany(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s := in.serve("--role", "api")
		c := s.clerk(in.createKey("--env", "live"))
		form := c.open("/panel").follow("Registrar la empresa").form("Crear la empresa").with("/ruc", otherRUC, "/legal_name", "PEÑA 100% S.A.C.",
			"/address/street", "Av. Ejemplo 1", "/address/district", "Lima", "/address/province", "Lima", "/address/department", "Lima")
		form.attach("/logo", []byte("no image")).says(http.StatusUnprocessableEntity, "6 dígitos del distrito", "PNG o JPEG que se vea")
		form.with("/address/ubigeo", "150101").attach("/logo", blackLogo(t)).shows("Certificado Falta")
		c.saleForm("10").send().says(http.StatusConflict, "aún no puede emitir", "Faltan credenciales")

		certificate, err := shopCertificate()
		in.mustDo(err)
		credentials := c.open("/panel").follow("Ver credenciales").form("Guardar las credenciales")
		credentials.attach("/certificate", nil).says(http.StatusUnprocessableEntity, "Sube un certificado o escribe")
		credentials.with("/sol_user", "VENTAS01").attach("/certificate", certificate).says(http.StatusUnprocessableEntity, "Escribe la clave SOL", "Elige el archivo de nuevo")
		credentials = credentials.with("/sol_user", "VENTAS01", "/sol_password", "clave-reservada")
		credentials.attach("/certificate", []byte("a letter")).says(http.StatusUnprocessableEntity, "no es un certificado").lacks("clave-reservada")
		credentials.attach("/certificate", certificate).shows("Usuario SOL VENTAS01", "Vence").lacks("clave-reservada")
		series := c.open("/panel").follow("Crear las series").form("Guardar la serie")
		series.send("/type", "boleta", "/series", "F1").says(http.StatusUnprocessableEntity, "cuatro caracteres", "próximo comprobante")
		series.send("/type", "boleta", "/series", "b001", "/next_number", "501").shows("B001", "N.º 501")
		c.saleForm("10").send().shows("B001-501").follow("Enlace para el cliente").lacks("de prueba")

		company := c.open("/panel").shows("Nada requiere tu atención").follow("Ajustes")
		c.open(company.at.Path + "/logo")
		company.form("Guardar").with("/trade_name", "La peña").attach("/logo", nil).shows("Quitar el logo").
			form("Guardar").with("remove-logo", "on").attach("/logo", nil).lacks("Quitar el logo")
		for query, found := range map[string]bool{"pe%C3%B1a+100%25": true, "LA+PE%C3%91A": true, otherRUC: true, "1_0": false, "lima": false} {
			if strings.Contains(c.open("/panel/empresas?q="+query).body, "PEÑA 100%") != found {
				t.Errorf("searching for %s should give %t", query, found)
			}
		}
		if export := c.open("/panel/exportar").form("Descargar el ZIP"); !strings.HasPrefix(c.open(export.action+"?"+export.values.Encode()).body, "PK") {
			t.Error("the export is no ZIP")
		}
	})
}

func TestDashboardManagesKeysAndWebhooks(t *testing.T) {
	s := newInstall(t).serveHooks()
	c := s.clerk(s.demo().key)
	form, keyPattern := c.open("/panel/claves").form("Crear la clave").with("/read_only", "on"), regexp.MustCompile(`uv_test_\w+`)
	key := keyPattern.FindString(form.send().body)
	if again := keyPattern.FindString(form.send().body); again != key {
		t.Errorf("a reload showed %q after %q", again, key)
	}
	s.as(key).post("/v1/documents", boleta()).is(http.StatusForbidden)
	c.open("/panel/claves").lacks(key).form("Sí, revocar").send().shows("Clave revocada")
	s.as(key).get("/v1/companies").is(http.StatusUnauthorized)

	form, secretPattern := c.open("/panel/webhooks").form("Crear el webhook"), regexp.MustCompile(`whsec_\S+`)
	form.send("/url", "nada").says(http.StatusUnprocessableEntity, "dirección pública")
	created := form.send("/url", s.URL+"/nobody", "document.accepted", "on").shows("Eventos Comprobante aceptado Cambiar")
	first, second := secretPattern.FindString(textOf(created.root)), secretPattern.FindString(textOf(created.form("Crear otro secreto").send().root))
	if first == "" || second == "" || first == second {
		t.Errorf("the secrets are %q and %q", first, second)
	}
	s.demo().issue(boleta())
	hook := c.open("/panel/webhooks").follow(s.URL + "/nobody").lacks("whsec_")
	eventually(t, "a delivery", func() bool { return strings.Contains(c.open(hook.at.Path).body, "HTTP 404") })
	c.open(hook.at.Path).form("Reenviar").send().shows("Reintento solicitado").form("Sí, eliminar").send().shows("Aún no hay webhooks")
}
