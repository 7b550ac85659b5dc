package e2e

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// shopPages lists the addresses of one company's things.
type shopPages struct {
	companyID, documentID, webhookID string
	// reads and forms are for GET, and only a key that may write gets a form; changes are for POST.
	reads, forms, changes []string
}

// fillShop gives the demo company an accepted factura for a buyer, and a webhook at the server's own address.
func fillShop(s *server, buyer string) shopPages {
	s.t.Helper()
	api := s.demo()
	hook := decode[view.Webhook](api.post("/v1/webhooks", object(nil, property("url", s.URL+"/nobody"))).is(http.StatusCreated))
	d := api.reaches(api.issue(strings.NewReplacer("CLIENTE DE PRUEBA S.A.C.", buyer, "Consultoría", buyer).Replace(factura(property("note", buyer)))).ID, receipt.Accepted)
	document, company, webhook, focus := "/panel/comprobantes/"+d.ID, "/panel/empresas/"+d.CompanyID, "/panel/webhooks/"+hook.ID, "?empresa="+d.CompanyID
	p := shopPages{companyID: d.CompanyID, documentID: d.ID, webhookID: hook.ID}
	p.reads = []string{
		"/panel" + focus, "/panel/comprobantes" + focus, "/panel/exportar" + focus, "/panel/exportar/zip" + focus + "&mes=" + string(d.IssueDate[:7]),
		document, document + "/estado", document + "/archivos/pdf", document + "/archivos/ticket80", document + "/archivos/xml", document + "/archivos/cdr",
		company, company + "/series", company + "/credenciales", webhook,
	}
	p.forms = []string{"/panel/emitir" + focus, document + "/anular", document + "/resolver"}
	for _, kind := range []string{"total", "parcial", "importe", "debito"} {
		p.forms = append(p.forms, document+"/notas/"+kind)
	}
	p.changes = append(slices.Clone(p.forms), document+"/reintentar", company, company+"/series", company+"/credenciales", company+"/reintentar",
		webhook+"/rotar", webhook+"/eliminar", webhook+"/reenviar/evt_1")
	return p
}

// pagesOfAll name nobody's thing in their address.
var pagesOfAll = []string{"/panel", "/panel/comprobantes", "/panel/comprobantes?q=F001-1", "/panel/comprobantes?q=" + buyerRUC, "/panel/empresas", "/panel/elegir", "/panel/webhooks"}

func (c clerk) press(path string) webPage {
	return c.postForm(path, url.Values{"once": {rand.Text()}, "action": {"issue"}})
}

func TestDashboardKeepsTenantsAndCompaniesApart(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s := in.serveHooks()
		shop := fillShop(s, "COMPRADOR RESERVADO")
		owner, neighbour := s.clerk(s.demo().key), s.demo().createCompany(otherRUC)
		for _, path := range slices.Concat(shop.reads, shop.forms) {
			owner.open(path)
			s.stranger().visit(path).isAt("/panel/entrar")
		}
		for _, path := range shop.changes {
			s.stranger().press(path).isAt("/panel/entrar")
		}
		for _, flags := range [][]string{{"--account", "other"}, {"--env", "live"}, {"--company", neighbour.ID}} {
			c := s.clerk(in.createKey(flags...))
			for _, path := range slices.Concat(shop.reads, shop.forms) {
				c.visit(path).says(http.StatusNotFound, "No encontramos").lacks("RESERVADO", demoRUC)
			}
			for _, path := range shop.changes {
				c.press(path).says(http.StatusNotFound, "No encontramos")
			}
			for _, path := range pagesOfAll {
				c.open(path).lacks("RESERVADO", "118.00", demoRUC, shop.companyID, shop.documentID, shop.webhookID)
			}
		}
		ownersKey := decode[view.List[view.APIKey]](s.demo().get("/v1/keys")).Data[0].ID
		other := s.clerk(in.createKey("--account", "other"))
		other.open("/panel/claves").lacks(ownersKey)
		other.press("/panel/claves/" + ownersKey + "/revocar").says(http.StatusNotFound)
		owner.visit("/panel/emitir?empresa=" + neighbour.ID + "&corrige=" + shop.documentID).says(http.StatusNotFound)
	})
}

func TestDashboardHonoursAKeysLimits(t *testing.T) {
	in := newInstall(t)
	s := in.serveHooks()
	shop := fillShop(s, "CLIENTE")
	const refused = "Tu clave no permite"
	accountChanges := []string{"/panel/empresas/nueva", "/panel/claves", "/panel/claves/key_1/revocar"}

	reader := s.clerk(in.createKey("--read-only"))
	for _, path := range slices.Concat(shop.reads, pagesOfAll, []string{"/panel/claves"}) {
		reader.open(path).lacks("/panel/emitir", "/anular", "/revocar", "/eliminar", "Guardar", "Crear")
	}
	for _, path := range shop.forms {
		reader.visit(path).says(http.StatusForbidden, refused)
	}
	for _, path := range slices.Concat(shop.changes, accountChanges, []string{"/panel/webhooks"}) {
		reader.press(path).says(http.StatusForbidden, refused)
	}

	limited := s.clerk(in.createKey("--company", shop.companyID))
	limited.visit("/panel/claves").says(http.StatusForbidden, refused)
	for _, path := range accountChanges {
		limited.press(path).says(http.StatusForbidden, refused)
	}
	limited.saleForm("10").send().shows("B001-1")
	limited.open("/panel/webhooks").form("Crear el webhook").send("/url", s.URL+"/nobody", "/company_id", "").shows("whsec_")
	if newest := decode[view.List[view.Webhook]](s.demo().get("/v1/webhooks")).Data[0]; newest.CompanyID == nil || *newest.CompanyID != shop.companyID {
		t.Errorf("a limited key made a webhook for %v", newest.CompanyID)
	}
}

func TestDashboardSpendsTheRateLimit(t *testing.T) {
	s := newInstall(t).serve("--rate-limit", "2")
	c := s.clerk(s.demo().key)
	eventually(t, "a page to be refused", func() bool { return strings.Contains(c.visit("/panel").body, "Demasiadas solicitudes") })
}

const markupName = `<script>alert(1)</script>'><img src=x onerror=alert(2)> =1+1`

func TestDashboardKeepsMarkupAsText(t *testing.T) {
	s := newInstall(t).serveHooks()
	shop := fillShop(s, markupName)
	c, document := s.clerk(s.demo().key), "/panel/comprobantes/"+shop.documentID
	c.open("/panel/empresas/"+shop.companyID).form("Guardar").send("/legal_name", markupName, "/trade_name", markupName).shows("Cambios guardados")
	pages := []webPage{
		c.open(document).follow("Enlace para el cliente"),
		c.saleForm(`"`+markupName).send("/customer/name", `"`+markupName, "/currency", markupName).says(http.StatusUnprocessableEntity),
		c.open("/panel/comprobantes?hecho=" + url.QueryEscape(markupName) + "&q=" + url.QueryEscape(`"`+markupName)),
	}
	for _, path := range slices.Concat(shop.reads, shop.forms, pagesOfAll, []string{"/panel/claves"}) {
		if page := c.open(path); strings.HasPrefix(page.header.Get("Content-Type"), "text/html") {
			pages = append(pages, page)
		}
	}
	for _, page := range pages {
		page.says(page.status, markupName).lacks("<script>alert", "<img src=x")
	}
}

func TestDashboardBoundsWhatItReads(t *testing.T) {
	s := newInstall(t).serve()
	c := s.clerk(s.demo().key)
	s.stranger().postForm("/panel/entrar", url.Values{"key": {strings.Repeat("a", 40<<10)}}).says(http.StatusRequestEntityTooLarge, "demasiado grande")
	c.open("/panel").follow("Ajustes").form("Guardar").attach("/logo", make([]byte, 6<<20)).says(http.StatusRequestEntityTooLarge, "hasta 5 MB")
	sale := c.saleForm("10")
	sale.send("/lines/200/description", "Una de más", "/lines/200/unit_price", "1").says(http.StatusUnprocessableEntity, "hasta 200 filas")
	sale.send("/note", "a\x00b").says(http.StatusBadRequest, "No se pudo leer")
	sale.send("/note", "Pe\xf1a").says(http.StatusBadRequest, "No se pudo leer")
	sale.send("once", "").says(http.StatusUnprocessableEntity, "No se pudo leer")
	c.visit("/panel/comprobantes?estado=todos").says(http.StatusUnprocessableEntity, "Revisa la búsqueda")
	c.visit("/panel/comprobantes/%00").says(http.StatusNotFound)
	if issued := s.demo().documents(""); len(issued) > 0 {
		t.Errorf("%s was issued", issued[0].Label())
	}
}
