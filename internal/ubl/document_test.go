package ubl

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

func shelfSale(lines int) *receipt.Sale {
	line := receipt.SaleLine{Description: "Cuaderno rayado de 100 hojas", Quantity: new(decimal.Int(3)), UnitPrice: new(decimal.Must("9.90"))}
	return &receipt.Sale{
		Type:     receipt.Factura,
		Customer: &receipt.Customer{IDType: receipt.RUC, IDNumber: "20000000001", Name: "CLIENTE"},
		Lines:    slices.Repeat([]receipt.SaleLine{line}, lines),
	}
}

func computed(t testing.TB, sale *receipt.Sale, setting *receipt.Setting) *receipt.Document {
	d, err := receipt.Compute(sale, setting)
	if err != nil {
		t.Fatal(err)
	}
	d.Number = 1
	return d
}

func TestNoteFitsTextToSunatsBounds(t *testing.T) {
	setting, sale := receipttest.Setting(), shelfSale(2)
	setting.Issuer.TradeName, setting.Issuer.Address.District = "3M", "Coronel Gregorio Albarracín Lanchipa"
	sale.Lines[0].Description, sale.Lines[1].Description, sale.Customer.Name = "Té", "A\nB", strings.Repeat("Ñ", 1200)
	setting.Original = receipttest.Accepted(computed(t, sale, setting))
	note := receipttest.WholeCredit(setting.Original.Document)
	note.Reason = "X"

	xml := string(Document(computed(t, note, setting)).XML)
	for _, want := range []string{"Coronel Gregorio Albarracín La", "Té ", "A B", "X  ", strings.Repeat("Ñ", 1000)} {
		if !strings.Contains(xml, ">"+want+"<") {
			t.Errorf("no element holds %.40q", want)
		}
	}
	if strings.Contains(xml, "3M") {
		t.Error("the short trade name was written")
	}
}

func TestBranchIsTheSellersAddress(t *testing.T) {
	setting := receipttest.Setting()
	setting.Series[0].Establishment = &receipt.Establishment{Code: "0002", Address: receipt.Address{Street: "Calle Mercaderes 1", Ubigeo: "040101"}}
	xml := string(Document(computed(t, shelfSale(1), setting)).XML)
	if want := "<cbc:ID>040101</cbc:ID><cbc:AddressTypeCode>0002</cbc:AddressTypeCode><cac:AddressLine><cbc:Line>Calle Mercaderes 1<"; !strings.Contains(xml, want) {
		t.Errorf("%s lacks %s", xml, want)
	}
}

func TestDocumentFitsItsFirstBuffer(t *testing.T) {
	sales := []*receipt.Sale{shelfSale(999)}
	for seed := range 30 {
		sales = append(sales, receipttest.Carts().Example(seed))
	}
	for i, sale := range sales {
		d := computed(t, sale, receipttest.Setting())
		if size := len(Document(d).XML); size > estimateBytes(d) {
			t.Errorf("sale %d takes %d bytes, not %d", i, size, estimateBytes(d))
		}
	}
}

func BenchmarkDocument(b *testing.B) {
	for _, lines := range []int{5, 100, 999} {
		setting, sale := receipttest.Setting(), shelfSale(lines)
		d := computed(b, sale, setting)
		setting.Original = receipttest.Accepted(d)
		note := receipttest.WholeCredit(d)
		measure := func(name string, work func()) {
			b.Run(name+"/"+strconv.Itoa(lines), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines), "ns/line")
			})
		}
		measure("compute", func() { computed(b, sale, setting) })
		measure("credit", func() { computed(b, note, setting) })
		measure("xml", func() { Document(d) })
	}
}
