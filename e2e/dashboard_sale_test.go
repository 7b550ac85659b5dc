package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/simulator"
)

func TestDashboardFormIssuesOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		s, second := in.serve(), in.serve("--idempotency-ttl", "1ms")
		c := s.clerk(s.demo().key)
		form := c.saleForm("10")
		clicks := make([]webPage, 8)
		var clicking sync.WaitGroup
		for i := range clicks {
			clicking.Go(func() { clicks[i] = form.send() })
		}
		clicking.Wait()
		for _, click := range append(clicks, form.send().shows("no se emitió otro")) {
			click.shows("B001-1").isAt(clicks[0].at.Path)
		}

		// Going back and changing the form is caught, and then is a new sale, however often that is done.
		caught := form.send("/lines/0/unit_price", "11").says(http.StatusUnprocessableEntity, "ya se envió con otros datos")
		caught.follow("Ver ese comprobante").isAt(clicks[0].at.Path)
		caught.form("Emitir").send().shows("B001-2", "S/ 11.00")
		form.send("/lines/0/unit_price", "11").form("Emitir").send().shows("B001-2", "no se emitió otro")

		forgetful := second.clerk(s.demo().key).saleForm("12")
		first := forgetful.send().shows("B001-3")
		time.Sleep(2 * time.Millisecond) // the key's whole life
		for _, price := range []string{"12", "13"} {
			forgetful.send("/lines/0/unit_price", price).says(http.StatusConflict, "no se emitió nada").follow("Ver ese comprobante").isAt(first.at.Path)
		}
		if count := len(s.demo().documents("")); count != 3 {
			t.Errorf("three sales made %d documents", count)
		}
	})
}

func TestDashboardSaysInSpanishWhatToMend(t *testing.T) {
	s := newInstall(t).serve()
	c := s.clerk(s.demo().key)
	// The blank row between the two is dropped, and each complaint still finds its field.
	wrong := c.saleForm("1,250").send("/type", "factura", "/customer/id_number", "20000000002", "/lines/1/description", "",
		"/lines/2/description", "Té", "/lines/2/unit_price", "US$ 5", "/lines/2/quantity", "0").
		says(http.StatusUnprocessableEntity, "puede leerse de dos maneras", "el último verifica", "razón social del cliente", "Escribiste US$", "cantidad mayor que cero")
	var marked []string
	for _, control := range elementsIn(wrong.root, "input") {
		if _, invalid := attributeOf(control, "aria-invalid"); invalid {
			name, _ := attributeOf(control, "name")
			marked = append(marked, name)
		}
	}
	if got := fmt.Sprint(marked); got != "[/customer/id_number /customer/name /lines/0/unit_price /lines/1/quantity /lines/1/unit_price]" {
		t.Errorf("marked %s", got)
	}
	mended := []string{"/customer/id_number", buyerRUC, "/customer/name", "Cliente", "/lines/0/unit_price", "S/ 1,250.00", "/lines/1/unit_price", "2,50", "/lines/1/quantity", "2"}
	checked := wrong.form("Revisar sin emitir").send(mended...).shows("S/ 1,255.00")
	longer := checked.form("Agregar ítem").send()
	longer.form("Emitir").send("/lines/2/description", "Pan", "/lines/2/unit_price", "50", "/lines/2/discount", "10%").shows("Factura F001-1", "S/ 1,300.00")
	c.saleForm("701").send().says(http.StatusUnprocessableEntity, "más de S/ 700")
}

func TestDashboardIssuesEveryKindOfTerm(t *testing.T) {
	s := newInstall(t).serve()
	c, api := s.clerk(s.demo().key), s.demo()
	advance := api.issue(factura())
	due := string(advance.IssueDate.AddDays(30))
	page := c.saleForm("1000").send("/type", "factura", "/customer/id_number", buyerRUC, "/customer/name", "Cliente", "pricing", "excluded",
		"/prepayments/0/label", "f001 - 00000001", "/detraction/code", "037", "/detraction/percent", "10%", "/detraction/account", "00-000-000000",
		"/installments/0/due_date", due, "/installments/0/amount", "955.80", "/dispatch_guides", "T001-7", "/purchase_order", "OC-1").
		shows("S/ 1,062.00", "Anticipo F001-1: S/ 118.00", "Neto a pagar S/ 955.80", "T001-7", "OC-1")
	api.reaches(page.documentID(), receipt.Accepted)

	notes := page.follow("Nota de crédito o débito")
	notes.follow("Las cuotas").form("Emitir").send("/installments/0/due_date", due, "/installments/0/amount", "900").shows("FC01-1", "S/ 900.00")
	notes.follow("Cobrar más").form("Emitir").send("/lines/0/description", "Intereses", "/lines/0/unit_price", "20").shows("FD01-1", "S/ 20.00")
	notes.follow("Un importe").form("Emitir").send().says(http.StatusUnprocessableEntity, "Escribe el concepto")
	notes.follow("Un importe").form("Emitir").send("/lines/0/description", "Rebaja", "/lines/0/unit_price", "59").shows("FC01-2", "Disminución en el valor")
	notes.form("Emitir").send().says(http.StatusConflict, "supera lo que queda")
	c.open(page.at.Path).lacks("/anular")

	parts := c.saleForm("10").send("/currency", "USD", "/exchange_rate", "3,75", "/lines/1/description", "Té", "/lines/1/unit_price", "$ 4", "/lines/1/quantity", "3").
		shows("US$ 22.00").follow("Nota de crédito o débito").follow("Algunos ítems").form("Emitir")
	parts.send().says(http.StatusUnprocessableEntity, "al menos un ítem")
	parts.send("part-2", "4").says(http.StatusConflict, "supera lo que queda")
	parts.send("part-2", "2").shows("BC01-1", "US$ 8.00")

	c.open("/panel").shows("Ventas de hoy S/ 1,141.00 Comprobantes: 7").follow("USD").shows("Ventas de hoy US$ 14.00")
}

func TestDashboardLeadsFromTroubleToItsCure(t *testing.T) {
	s := newInstall(t).serve()
	c, api := s.clerk(s.demo().key), s.demo()
	api.setFaults(`{"fault": "code", "code": "1033", "count": 1}`)
	taken := api.reaches(api.issue(factura(`"external_id": "venta-1"`, `"discount": {"percent": 10}`)).ID, receipt.Rejected)
	home := c.open("/panel").shows("La serie F001 está en pausa", "Rechazados 1", "Ventas de hoy S/ 0.00")
	correction := home.follow("Ver comprobante").shows("Otro sistema ya usó el número", "Código 1033").follow("Corregir y emitir otro").form("Emitir")
	correction.send().says(http.StatusConflict, "La serie está en pausa")
	home.follow("Reanudar la serie").form("Guardar la serie").send("/next_number", "40").shows("N.º 40").lacks("En pausa")
	replacement := api.reaches(correction.send().shows("F001-40", "S/ 106.20").documentID(), receipt.Accepted)
	if *replacement.ExternalID != "venta-1" || *replacement.ReplacesDocumentID != taken.ID {
		t.Errorf("the replacement is %+v", replacement.Standing)
	}
	c.open("/panel").shows("Nada requiere tu atención", "Ventas de hoy S/ 106.20")

	api.setFaults(`{"fault": "down"}`)
	refused := c.saleForm("10").send()
	note := refused.follow("Nota de crédito o débito").form("Emitir").send()
	api.setFaults(`{"fault": "reject", "code": "2800", "count": 1}`)
	api.reaches(note.documentID(), receipt.Rejected)
	c.open(note.at.Path).shows("depende de un comprobante que fue rechazado").lacks("Corregir")
	c.open(refused.at.RequestURI()).shows("Comprobante rechazado", "Motivo: ").lacks("Comprobante emitido")
	c.open("/panel").shows("Comprobante rechazado").follow("Ver comprobante").follow("Corregir y emitir otro").form("Emitir").send()
	c.open(refused.at.Path).shows("Ya se emitió otro")
	api.reaches(api.documents("")[0].ID, receipt.Accepted)
	c.open("/panel").shows("Nada requiere tu atención")

	api.setFaults(`{"fault": "lose_reply", "count": 1}`)
	lost := api.reaches(api.issue(boleta()).ID, receipt.Accepted)
	c.open("/panel/comprobantes/"+lost.ID).shows("Envío: sin respuesta clara", "La respuesta con la constancia se perdió").lacks("archivos/cdr")

	api.setFaults(`{"fault": "code", "code": "0102"}`)
	held := api.drawsAttention(api.issue(boleta()).ID, receipt.CredentialsRefused)
	c.open("/panel/comprobantes/"+held.ID).form("Reintentar ahora").send().shows("Reintento solicitado", "SUNAT rechaza el usuario SOL")
	c.open("/panel").follow("Ver credenciales").form("Reintentar los envíos").send().shows("Reintento solicitado")
}

func TestDashboardSettlesWhatSunatLeftInDoubt(t *testing.T) {
	in := newInstall(t)
	// With no service to ask, a boleta whose reply was lost cannot be confirmed.
	sunat := in.simulate("--fault", "lose_reply", "--count", "1")
	s := in.serve("--sunat-test-url", simulator.URLsAt(sunat.URL).Bill)
	s.demo().drawsAttention(s.demo().issue(boleta()).ID, receipt.Unconfirmed)
	form := s.clerk(s.demo().key).open("/panel").follow("Ver comprobante").follow("Registrar el resultado").form("Registrar")
	form.send().says(http.StatusUnprocessableEntity, "Elige lo que muestra SUNAT")
	form.send("/status", "accepted", "/reason", "Visto en SOL").shows("B001-1 Aceptado", "lo registró una persona", "Visto en SOL")
}

func TestDashboardSearches(t *testing.T) {
	s := newInstall(t).serve()
	c, api := s.clerk(s.demo().key), s.demo()
	today := api.reaches(api.issue(factura(`"external_id": "B777"`)).ID, receipt.Accepted).IssueDate
	for i := range 26 {
		api.issue(boleta(property("external_id", "venta-"+strconv.Itoa(i+1))))
	}
	c.open("/panel/comprobantes?tipo=boleta").shows("B001-26").lacks(">B001-1<").follow("Ver anteriores").shows("B001-1").lacks("B001-2", ">F001-1<")
	for _, passport := range []string{"AB123", "cd456"} {
		api.issue(boleta(`"customer": {"id_type": "passport", "id_number": "` + passport + `", "name": "ANA"}`))
	}
	for query, label := range map[string]string{
		"q=b001-00000007": "B001-7", "q=B001+7": "B001-7", "q=+venta-9+": "B001-9", "q=f001": "F001-1", "q=" + buyerRUC: "F001-1", "q=B777": "F001-1",
		"q=20+000+000+001": "F001-1", "q=%E2%80%AA" + buyerRUC: "F001-1", "q=%E2%80%8B": "", "q=ab123": "B001-27", "q=cd456": "B001-28",
		"tipo=factura&estado=accepted&desde=" + string(today): "F001-1", "q=nadie": "", "estado=atencion": "", "hasta=" + string(today.AddDays(-1)): "",
	} {
		var found string
		for _, body := range elementsIn(c.open("/panel/comprobantes?"+query).root, "tbody") {
			for _, anchor := range elementsIn(body, "a") {
				found += textOf(anchor)
			}
		}
		if found != label {
			t.Errorf("%s found %q and not %q", query, found, label)
		}
	}
}

func TestDashboardShowsTheBuyersMail(t *testing.T) {
	s := newInstall(t).serve(startMailbox(t).flags()...)
	c := s.clerk(s.demo().key)
	page := c.saleForm("10").send("/customer/email", "cliente@example.com")
	s.demo().mailWhen(page.documentID(), mailFinished)
	c.open(page.at.Path).shows("Correo a cliente@example.com: enviado")
}
