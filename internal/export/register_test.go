package export

import (
	"bytes"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/receipt/receipttest"
)

func TestAmountsAddUpToTheTotal(t *testing.T) {
	total := slices.IndexFunc(amountHeadings[:], func(h heading) bool { return h.title == "Importe total" })
	for seed := range 200 {
		document := cart(t, seed)
		sale := amountsOf(document, receipt.Accepted)
		var sum decimal.Money
		for _, amount := range sale[:total] {
			sum += amount
		}
		if sum != document.Totals.Payable || sale[total] != sum {
			t.Fatalf("cart %d: %v do not add up to %v", seed, sale, document.Totals.Payable)
		}
	}
}

func cart(t testing.TB, seed int) *receipt.Document {
	document, err := receipt.Compute(receipttest.Carts().Example(seed), receipttest.Setting())
	must(t, err)
	return document
}

func TestDistantDateKeepsItsDay(t *testing.T) {
	if last := date("9999-12-31"); last.value != "2958465" {
		t.Errorf("a spreadsheet's last day is %s", last.value)
	}
}

func TestCellsKeepWhatTheyAreGiven(t *testing.T) {
	texts := []string{"=1+1", "+51 999", "-2", "@SUM(A1)", "00123", "1E5", `<script>"a" & 'b'</script>`, "_x0041_", "Ñandú 🦙"}
	var file bytes.Buffer
	book := newWorkbook(&file)
	must(t, book.beginSheet("Ventas", salesHeadings))
	for _, given := range texts {
		must(t, book.row(text(given), cell{amountStyle, (-decimal.MaxMoney).String()}, date("2027-01-31")))
	}
	must(t, book.close())

	read, err := excelize.OpenReader(&file)
	must(t, err)
	defer read.Close()
	rows, err := read.GetRows("Ventas")
	must(t, err)
	if last := len(salesHeadings) - 1; rows[0][last] != salesHeadings[last].title {
		t.Errorf("the headings are %q", rows[0])
	}
	for i, given := range texts {
		if want := []string{given, "-999,999,999,999.99", "31/01/2027"}; !slices.Equal(rows[i+1], want) {
			t.Errorf("read %q and not %q", rows[i+1], want)
		}
		name, err := excelize.CoordinatesToCellName(1, i+2)
		must(t, err)
		if kind, err := read.GetCellType("Ventas", name); err != nil || kind != excelize.CellTypeInlineString {
			t.Errorf("%q became a cell of type %v (%v)", given, kind, err)
		}
	}
}
