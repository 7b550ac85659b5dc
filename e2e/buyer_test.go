package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
)

func TestBuyerSeesOneDocumentAndNothingElse(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s := in.serve("--summary-interval", "0")
		api, buyer := s.demo(), s.stranger()
		api.setFaults(`{"fault": "down"}`)
		d, other := api.issue(factura(`"external_id": "venta-reservada"`)), api.issue(boleta())
		path := strings.TrimPrefix(d.Links.Public, s.URL)
		buyer.open(path).shows("espera la respuesta de SUNAT").lacks("/cdr")
		buyer.visit(path+"/cdr").says(http.StatusConflict, "No hay constancia")
		api.setFaults(`{}`)
		api.reaches(d.ID, receipt.Accepted)

		page := buyer.open(path).shows("Factura electrónica F001-1", "Aceptado", "CLIENTE DE PRUEBA S.A.C.", "S/ 118.00", "de prueba").
			lacks("venta-reservada", d.CompanyID, other.ID, "/panel", "<script", "<form")
		if count := len(elementsIn(page.root, "a")); count != 3 {
			t.Errorf("the page has %d links", count)
		}
		answers := []webPage{page, page.follow("Ver el PDF"), page.follow("Descargar XML"), page.follow("Constancia de SUNAT (CDR)")}
		if !strings.HasPrefix(answers[1].body, "%PDF") || answers[2].body != api.get(d.Links.XML).body || answers[3].body != api.get(d.Links.CDR).body {
			t.Error("the files are not the document's")
		}
		for _, guess := range []string{"/c/", "/c/" + d.ID, "/c/" + d.ID + ".", path[:len(path)-1], path[:len(path)-1] + "/xml", strings.Replace(path, d.ID, other.ID, 1), path + "/cdr-anulacion"} {
			answers = append(answers, buyer.visit(guess).says(http.StatusNotFound, "No encontramos este comprobante").lacks("/panel"))
		}
		for _, answer := range answers {
			if h := answer.header; h.Get("Referrer-Policy") != "no-referrer" || !strings.Contains(h.Get("X-Robots-Tag"), "noindex") ||
				h.Get("Cache-Control") != "no-store" || h.Get("Set-Cookie") != "" {
				t.Errorf("%s has headers %v", answer.at, h)
			}
		}

		api.post(d.Links.Self+"/cancel", `{"reason": "Motivo reservado"}`).is(http.StatusAccepted)
		api.reaches(d.ID, receipt.Cancelled)
		buyer.open(path).shows("fue anulado").lacks("reservado")
		if strings.Contains(s.log(), path) {
			t.Error("the log has the link")
		}
	})
}
