package pdf

import (
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

func figure(text glyphs) decimal.Decimal {
	return decimal.Must(strings.ReplaceAll(string(text), ",", ""))
}

// Sales that mix every feature, and their credit notes, as a reader would check them with a calculator.
func TestPrintedLinesAddUp(t *testing.T) {
	for seed := range 60 {
		setting := receipttest.Setting()
		sold := must(receipt.Compute(receipttest.Carts().Example(seed), setting))
		setting.Original = receipttest.Accepted(sold)
		credit := must(receipt.Compute(receipttest.Returns(sold).Example(seed)[0], setting))
		for _, d := range []*receipt.Document{sold, credit} {
			table := newTable(d)
			for i := range d.Lines {
				checkTableRow(t, table, i)
				checkTicketItem(t, &d.Lines[i])
			}
			if t.Failed() {
				t.Fatalf("in %s %d", d.Type, seed)
			}
		}
	}
}

func checkTableRow(t *testing.T, table *table, i int) {
	t.Helper()
	cells := map[string]decimal.Decimal{}
	for _, c := range table.columns {
		if c.heading != "Unidad" {
			cells[c.heading] = figure(c.cells[i])
		}
	}
	// Sharing out the document's tax moves a cent or two between lines.
	if off := cells["Cant."].Times(cells["V. unit."]) - cells["Dscto."].Money() - cells["Valor"].Money(); off < -2 || off > 2 {
		t.Errorf("the value is %s off in %v", off, cells)
	}
	sum := cells["ICBPER"]
	if !table.lines[i].Affectation.Free() {
		sum = sum.Add(cells["Valor"]).Add(cells["ISC"]).Add(cells["IGV"]).Add(cells["IVAP"])
	}
	if sum != cells["Importe"] {
		t.Errorf("the amount should be %s in %v", sum, cells)
	}
}

func checkTicketItem(t *testing.T, line *receipt.Line) {
	t.Helper()
	slip := ticket{all: span{0, 400}, text: style{size: 8}, small: style{size: 7}}
	slip.item(line)
	var sum decimal.Money
	for _, m := range slip.marks {
		if m.x > 0 {
			sum += figure(m.text).Money()
		}
	}
	if sum != line.Total {
		t.Errorf("a ticket charges %s for %+v", sum, line)
	}
}

func TestUnitFiguresKeepTheDecimalsThatMatter(t *testing.T) {
	for _, c := range []struct{ price, quantity, want string }{
		{"2.347", "1", "2.347"},
		{"8.4745762712", "1", "8.47"},
		{"8.4745762712", "3", "8.4746"},
		{"0.2966101695", "900", "0.29661"},
	} {
		if got := unitFigure(decimal.Must(c.price), decimal.Must(c.quantity)); got != c.want {
			t.Errorf("%s × %s shows %s, want %s", c.quantity, c.price, got, c.want)
		}
	}
}
