package spanish

import (
	"testing"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

func TestTotalsAddUpForAReader(t *testing.T) {
	for seed := range 200 {
		setting := receipttest.Setting()
		sold, err := receipt.Compute(receipttest.Carts().Example(seed), setting)
		if err != nil {
			t.Fatal(err)
		}
		checkRows(t, seed, sold)
		setting.Original = receipttest.Accepted(sold)
		credit, err := receipt.Compute(receipttest.WholeCredit(sold), setting)
		if err != nil {
			t.Fatal(err)
		}
		checkRows(t, seed, credit)
	}
}

func checkRows(t *testing.T, seed int, d *receipt.Document) {
	t.Helper()
	var lines, running decimal.Money
	for _, line := range d.Lines {
		lines += line.Total
	}
	rows := Totals(d)
	for _, row := range rows {
		want := row.Amount
		switch {
		case row.Label == "Suma de los ítems":
			want = lines
		case row.Kind == Total || row.Label == "Neto a pagar":
			want = running
		case row.Label == "Total con percepción":
			want = d.Perception.Base + d.Perception.Amount
		case row.Kind != Memo:
			running += row.Amount
		}
		if row.Amount != want {
			t.Errorf("%s %d: %s should be %s in %v", d.Type, seed, row.Label, want, rows)
		}
	}
}
