package pdf

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

func TestEachTypePrintsWhatSunatRequires(t *testing.T) {
	const customer = "CONSTRUCTORA PEÑA & ASOCIADOS S.A.C. RUC 20000000001"
	for name, c := range map[string]struct {
		sale    string
		phrases []string
	}{
		"factura": {fullFactura, []string{
			"FACTURA ELECTRÓNICA F002-1042", "Representación impresa de la Factura electrónica", customer, "Jr. Junín 455",
			"Sucursal 0002: Calle Mercaderes 120, Arequipa", "Moneda SOLES", "Vencimiento 04/03/2027", "Forma de pago Crédito",
			"OC-2027-88", "T001-91, T001-92", "10 Unidad", "Recetario", "29.80", "Cód. LIB-7", "Exonerado", "Gratuito",
			"Op. gratuitas S/ 30.00", "Descuentos (sin impuestos) S/ 500.00", "Suma de los ítems S/ 5,608.00 Anticipos aplicados -S/ 590.00", "Factura F009-7 S/ 590.00",
			"Op. gravadas S/ 4,000.00 Op. exoneradas S/ 298.00 IGV (18%) S/ 720.00 Importe total S/ 5,018.00",
			"Detracción (12%) -S/ 600.00 Neto a pagar S/ 4,418.00", "037 - Demás servicios", "00-000-123456",
			"SON: CINCO MIL DIECIOCHO CON 00/100 SOLES", "Operación sujeta a detracción", "emisor itinerante",
			"Cuota 2, vence 04/03/2027 S/ 2,418.00", "Preguntar por el jefe de obra.",
		}},
		"boleta": {shopBoleta, []string{
			"BOLETA DE VENTA ELECTRÓNICA B001-1042", "Representación impresa de la Boleta de venta electrónica", "Clientes varios",
			"Pizza de aceitunas", "35.40", "50.00", "9.00", "1 Botella", "ISC S/ 10.00", "ICBPER S/ 1.00",
			"Recargo al consumo S/ 5.02", "Redondeo -S/ 0.04", "Importe total S/ 136.18",
		}},
		"credit note": {creditNote, []string{
			"NOTA DE CRÉDITO ELECTRÓNICA FC01-1042", "Representación impresa de la Nota de crédito electrónica", customer,
			"Factura F001-17 del 02/01/2027", "Devolución por ítem", "Llegó húmedo", "Importe total S/ 96.00",
		}},
		"debit note": {debitNote, []string{
			"NOTA DE DÉBITO ELECTRÓNICA FD01-1042", "Representación impresa de la Nota de débito electrónica", customer,
			"Factura F001-17", "Intereses por mora", "Pago con 30 días de atraso", "Moneda DÓLARES AMERICANOS", "Importe total US$ 1,180.00",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := issue(t, c.sale)
			inEveryFormat(t, func(t *testing.T, format Format) {
				p := printOut(t, r, format)
				says(t, p.text(), slices.Concat(c.phrases, []string{
					"Café Ñusta", "TOSTADURÍA DEL SUR S.A.C.", "RUC 20123456786", "Av. José Pardo 610", "04/01/2027 10:30:00", r.Hash, r.URL,
				})...)
				p.checkLegible()
				if got, want := p.qr("1"), r.Document.QR(r.Hash); got != want {
					t.Errorf("the QR reads %q, want %q", got, want)
				}
			})
		})
	}
}

func TestWhatChangesHandsFollowsTheTotal(t *testing.T) {
	withheld, perceived := issue(t, oneLine(`"withholding": true`)), issue(t, oneLine(`"perception": {"code": "51"}`))
	inDollars := issue(t, oneLine(`"currency": "USD", "exchange_rate": "3.75", "detraction": {"code": "037", "percent": 12, "account": "00-000-123456"}`))
	inEveryFormat(t, func(t *testing.T, format Format) {
		says(t, printOut(t, inDollars, format).text(), "Tipo de cambio S/ 3.75", "US$ 1,180.00 Detracción (12%, S/ 531.00) -US$ 141.60 Neto a pagar US$ 1,038.40")
		says(t, printOut(t, withheld, format).text(), "S/ 1,180.00 Retención (3%) -S/ 35.40 Neto a pagar S/ 1,144.60")
		says(t, printOut(t, perceived, format).text(), "S/ 1,180.00 Percepción (2%) S/ 23.60 Total con percepción S/ 1,203.60")
	})
}

func TestOnlyDoubtfulDocumentsAreMarked(t *testing.T) {
	marks := map[receipt.Status]string{receipt.Rejected: "RECHAZADO POR SUNAT", receipt.Cancelling: "ANULACIÓN EN TRÁMITE", receipt.Cancelled: "ANULADO"}
	inEveryFormat(t, func(t *testing.T, format Format) {
		r := issue(t, plainFactura)
		for i, status := range receipt.Statuses {
			r.Status, r.Test = status, i%2 == 0
			text := printOut(t, r, format).text()
			for marked, mark := range marks {
				if strings.Contains(text, mark) != (status == marked) || strings.Contains(text, "DOCUMENTO DE PRUEBA") != r.Test {
					t.Fatalf("%s, test %v, is marked wrongly:\n%s", status, r.Test, text)
				}
			}
		}
	})
}

func TestLongDocumentsPaginate(t *testing.T) {
	r := issue(t, manyLines(999))
	r.Test = true
	inEveryFormat(t, func(t *testing.T, format Format) {
		p := printOut(t, r, format)
		pages, next := p.pages(), 1
		for i, text := range pages {
			says(t, text, "FACTURA ELECTRÓNICA", "F001-1042", "DOCUMENTO DE PRUEBA", fmt.Sprintf("Página %d de %d", i+1, len(pages)))
			if strings.Contains(text, "Descripción") != strings.Contains(text, "Artículo") {
				t.Errorf("page %d has lines or headings, but not both", i+1)
			}
			for strings.Contains(text, fmt.Sprintf("[%d]", next)) {
				next++
			}
		}
		if printed := strings.Count(strings.Join(pages, ""), "Artículo"); next != 1000 || printed != 999 || len(pages) < 5 {
			t.Errorf("%d pages print %d lines, in order up to %d", len(pages), printed, next-1)
		}
		says(t, pages[len(pages)-1], "Importe total")
		if got := p.qr(strconv.Itoa(len(pages))); got != r.Document.QR(r.Hash) {
			t.Errorf("the QR reads %q", got)
		}
	})
}

// The end of the table falls at every height on the page.
func TestTotalsAndQRShareAPageAndOverlapNothing(t *testing.T) {
	for count := 1; count <= 70; count++ {
		pages := a4Pages(issue(t, manyLines(count)), 0)
		var lowestText, qrTop float64
		var hasTotal bool
		strips := pages[len(pages)-1].strips
		for _, s := range strips {
			for _, m := range s.marks {
				hasTotal = hasTotal || m.text == "Importe total"
				if m.kind == qrMark {
					qrTop = m.y + s.shift
				} else if qrTop == 0 {
					lowestText = max(lowestText, m.y+m.height+s.shift)
				}
			}
		}
		if !hasTotal || qrTop < lowestText+2 {
			t.Errorf("%d lines: total on the last page is %v, text ends at %.0f mm, the QR starts at %.0f", count, hasTotal, lowestText, qrTop)
		}
	}
}

func TestTheLongestOfEverythingStaysOnThePaper(t *testing.T) {
	r := issue(t, fullFactura)
	r.Test, r.Status, r.Logo = true, receipt.Cancelled, sampleLogo(40, 40)
	d := r.Document
	d.Number, d.Totals.Payable, d.Totals.Taxed = receipt.MaxNumber, decimal.MaxMoney, decimal.MaxMoney
	// Each text has a letter of its own, to count it by.
	long := map[string]*string{"Æ": &d.Issuer.LegalName, "Ð": &d.Customer.Name, "Þ": &d.Lines[0].Description, "Œ": &d.Note, "Ø": &d.Reason}
	for letter, text := range long {
		*text = strings.Repeat(letter, 1500)
	}
	d.Issuer.TradeName = strings.Repeat("Marca ", 250)
	d.Lines[1].Description = strings.Repeat("ß\n", 250)
	huge := decimal.Must("999999999999.9999999999")
	d.Lines[2] = receipt.Line{
		Description: `(a) \ {nb} ) Tj <script>`, Unit: "MTK", Quantity: huge, UnitValue: huge, UnitPrice: huge, Discount: decimal.MaxMoney,
		Value: decimal.MaxMoney, ISC: decimal.MaxMoney, IGV: decimal.MaxMoney, ICBPER: 50, Total: decimal.MaxMoney,
	}
	d.Installments = slices.Repeat(d.Installments, 60)
	inEveryFormat(t, func(t *testing.T, format Format) {
		p := printOut(t, r, format)
		p.checkLegible()
		text := p.text()
		says(t, text, d.Lines[2].Description, "Cuota 120", "Importe total S/ 999,999,999,999.99")
		for letter := range long {
			if got := strings.Count(text, letter); got != 1500 {
				t.Errorf("%d of 1500 %s are printed", got, letter)
			}
		}
		if got := strings.Count(text, "ß"); got != 250 {
			t.Errorf("%d of 250 lines are printed", got)
		}
	})
}

func TestTheLogoIsEmbeddedAsPreparedAndShows(t *testing.T) {
	inEveryFormat(t, func(t *testing.T, format Format) {
		for _, logo := range [][]byte{sampleLogo(60, 60), sampleLogo(200, 40)} {
			r := issue(t, plainFactura)
			r.Logo = logo
			p := printOut(t, r, format)
			page, reds := p.thumbnail(), 0
			for y := range 50 {
				for x := range page.Bounds().Dx() {
					if near(page.At(x, y), red) {
						reds++
					}
				}
			}
			if reds < 50 || !bytes.Contains(p.file, logo) {
				t.Errorf("%d red pixels head the page; the file holds the logo: %v", reds, bytes.Contains(p.file, logo))
			}
		}
	})
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	r := issue(t, fullFactura)
	r.Logo = sampleLogo(60, 60)
	inEveryFormat(t, func(t *testing.T, format Format) {
		first := must(Render(r, format))
		if bytes.Count(first, []byte("Date (D:20270104")) != 2 {
			t.Error("the file is not dated by its document")
		}
		var renders sync.WaitGroup
		for range 8 {
			renders.Go(func() {
				if !bytes.Equal(must(Render(r, format)), first) {
					t.Error("the bytes differ")
				}
			})
		}
		renders.Wait()
	})
}

func TestUnknownFormatsAreRefused(t *testing.T) {
	if _, err := Render(issue(t, plainFactura), "letter"); err == nil || !strings.Contains(err.Error(), "ticket58") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRender(b *testing.B) {
	for _, format := range Formats {
		for _, lines := range []int{5, 100, 999} {
			b.Run(fmt.Sprintf("%s/%d", format, lines), func(b *testing.B) {
				r := issue(b, manyLines(lines))
				for b.Loop() {
					r.Document.Number++
					must(Render(r, format))
				}
			})
		}
	}
}
