package pdf

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
)

const buyer = `"customer": {"id_type": "ruc", "id_number": "20000000001", "name": "CONSTRUCTORA PEÑA & ASOCIADOS S.A.C.", "address": "Jr. Junín 455, Cercado de Lima"}`

const (
	plainFactura = `{"type": "factura", ` + buyer + `, "lines": [
		{"description": "Café de Chanchamayo, bolsa de 1 kg", "code": "CAF-01", "quantity": 12, "unit_price": "48.00"},
		{"description": "Azúcar rubia", "quantity": "2.5", "unit": "KGM", "unit_price": "4.90"},
		{"description": "Vasos de cartón (8 oz)", "quantity": 2, "unit": "MIL", "unit_price": "139.90"},
		{"description": "Mantenimiento de la máquina de expreso", "quantity": 1, "unit": "ZZ", "unit_price": "350.00"},
		{"description": "Filtros de papel", "quantity": 900, "unit_price": "0.35"}]}`

	fullFactura = `{"type": "factura", "series": "F002", ` + buyer + `, "due_date": "2027-03-04", "purchase_order": "OC-2027-88",
		"dispatch_guides": [{"series": "T001", "number": 91}, {"series": "T001", "number": 92}],
		"legends": [{"code": "2005"}], "note": "Entregar en el almacén 3. Preguntar por el jefe de obra.",
		"prepayments": [{"type": "factura", "series": "F009", "number": 7, "amount": "590.00"}],
		"detraction": {"code": "037", "percent": 12, "account": "00-000-123456", "amount": "600.00"},
		"installments": [{"due_date": "2027-02-04", "amount": "2000.00"}, {"due_date": "2027-03-04", "amount": "2418.00"}],
		"lines": [
		{"description": "Atención de la ceremonia de inauguración, con mozos, menaje y montaje", "quantity": 1, "unit": "ZZ", "unit_value": "5000.00", "discount": {"percent": 10}},
		{"description": "Recetario", "code": "LIB-7", "quantity": 10, "unit_value": "29.80", "affectation": "20"},
		{"description": "Muestra de café", "quantity": 3, "unit_value": "10.00", "affectation": "13"}]}`

	shopBoleta = `{"type": "boleta", "service_charge": {"percent": 5}, "rounding": "-0.04", "lines": [
		{"description": "Pizza 🍕 de aceitunas", "quantity": 2, "unit_price": "35.40", "discount": {"amount": "11.80"}},
		{"description": "Pisco quebranta", "quantity": 1, "unit": "BO", "unit_price": "70.80", "isc": {"system": "01", "rate": 20}},
		{"description": "Bolsa", "quantity": 2, "unit_price": "0.20", "plastic_bag": true}]}`

	original   = `"reference": {"type": "factura", "series": "F001", "number": 17, "issue_date": "2027-01-02"}`
	creditNote = `{"type": "credit_note", ` + buyer + `, ` + original + `, "reason_code": "07", "reason": "Llegó húmedo",
		"lines": [{"description": "Café de Chanchamayo", "quantity": 2, "unit_price": "48.00"}]}`
	debitNote = `{"type": "debit_note", "currency": "USD", ` + buyer + `, ` + original + `, "reason_code": "01", "reason": "Pago con 30 días de atraso",
		"lines": [{"description": "Intereses", "quantity": 1, "unit": "ZZ", "unit_value": "1000.00"}]}`
)

// oneLine is a factura of 1,180.00 with more properties.
func oneLine(properties string) string {
	return `{"type": "factura", ` + buyer + `, ` + properties + `, "lines": [{"description": "Cemento", "quantity": 1, "unit_value": 1000}]}`
}

func manyLines(count int) string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"description": "Artículo [%d]", "quantity": %d, "unit_price": "9.90"}`, i+1, i%7+1)
	}
	return `{"type": "factura", ` + buyer + `, "lines": [` + strings.Join(lines, ",") + `]}`
}

// issue computes a sale as a café with one branch would issue it.
func issue(t testing.TB, request string) Receipt {
	t.Helper()
	var sale receipt.Sale
	if err := json.Unmarshal([]byte(request), &sale); err != nil {
		t.Fatal(err)
	}
	branch := &receipt.Establishment{Code: "0002", Address: receipt.Address{Street: "Calle Mercaderes 120", District: "Arequipa", Province: "Arequipa", Department: "Arequipa"}}
	document, err := receipt.Compute(&sale, &receipt.Setting{
		Now: time.Date(2027, 1, 4, 10, 30, 0, 0, receipt.Lima),
		Issuer: receipt.Issuer{
			RUC: "20123456786", LegalName: "TOSTADURÍA DEL SUR S.A.C.", TradeName: "Café Ñusta",
			Address: receipt.Address{Street: "Av. José Pardo 610", District: "Miraflores", Province: "Lima", Department: "Lima"},
		},
		Series: []receipt.Series{
			{Type: receipt.Factura, Name: "F001"}, {Type: receipt.Factura, Name: "F002", Establishment: branch}, {Type: receipt.Boleta, Name: "B001"},
			{Type: receipt.CreditNote, Name: "FC01"}, {Type: receipt.DebitNote, Name: "FD01"},
		},
		Rates:    receipt.DefaultRates(),
		Advances: make([]*receipt.Related, len(sale.Prepayments)),
	})
	if err != nil {
		t.Fatal(err)
	}
	document.Number = 1042
	return Receipt{
		Document: document, Status: receipt.Accepted,
		Hash: "n4bQgYhMfWWaL+qgxVrQFaO/TxsrC4Is0V1sFbDwCgg=", URL: "https://comprobantes.example/r/Zk3vQ9xT1mB7cLw2Ry8HaA",
	}
}

func sampleLogo(width, height int) []byte {
	area := image.Rect(0, 0, width, height)
	return must(PrepareLogo(asPNG(flag(image.NewRGBA(area), area))))
}
