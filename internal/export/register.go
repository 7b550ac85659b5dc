package export

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

// salesPerSheet leaves room for the totals within a sheet's 1,048,576 rows.
const salesPerSheet = 1_000_000

// register is the month's sales as a spreadsheet: a row for each document, and then their sums.
type register struct {
	book *workbook
	sums map[group]*sum
}

// group is what one row of the summary adds up. Currencies are never added together.
type group struct {
	currency string
	kind     receipt.Type
	status   receipt.Status
}

type sum struct {
	documents int64
	amounts
}

func newRegister(out io.Writer) (*register, error) {
	r := &register{newWorkbook(out), map[group]*sum{}}
	return r, r.book.beginSheet("Ventas", salesHeadings)
}

func (r *register) add(stored *store.Document) error {
	d, err := stored.Receipt()
	if err != nil {
		return err
	}
	if r.book.rows > salesPerSheet {
		if err := r.book.beginSheet(fmt.Sprint("Ventas ", len(r.book.sheets)+1), salesHeadings); err != nil {
			return err
		}
	}
	status := stored.State.Status()
	sale := amountsOf(d, status)
	addTo(r.sums, group{d.Currency, d.Type, status}, sum{1, sale})
	return r.book.row(slices.Concat(identityCells(d, status), sale.cells(amountStyle), linkCells(d, stored))...)
}

func addTo[Key comparable](sums map[Key]*sum, key Key, more sum) {
	if sums[key] == nil {
		sums[key] = &sum{}
	}
	sums[key].documents += more.documents
	sums[key].add(more.amounts)
}

// finish writes each currency's total under the sales, and a summary sheet that ends with notes.
func (r *register) finish(notes []string) error {
	totals := map[string]*sum{}
	for g, s := range r.sums {
		addTo(totals, g.currency, *s)
	}
	rows := [][]cell{nil}
	for _, currency := range slices.Sorted(maps.Keys(totals)) {
		label := make([]cell, len(identityHeadings))
		label[0], label[len(label)-1] = cell{boldTextStyle, "Total"}, cell{boldTextStyle, currency}
		rows = append(rows, append(label, totals[currency].cells(totalStyle)...))
	}
	if err := r.write(rows); err != nil {
		return err
	}
	headings := append([]heading{{"Moneda", 9}, {"Comprobante", 17}, {"Estado", 14}, {"Cantidad", 10}}, amountHeadings[:]...)
	if err := r.book.beginSheet("Resumen", headings); err != nil {
		return err
	}
	rows = r.summary(totals)
	for _, note := range notes {
		rows = append(rows, []cell{text(note)})
	}
	return cmp.Or(r.write(rows), r.book.close())
}

func (r *register) summary(totals map[string]*sum) (rows [][]cell) {
	groups := slices.SortedFunc(maps.Keys(r.sums), func(a, b group) int {
		return cmp.Or(cmp.Compare(a.currency, b.currency), cmp.Compare(a.kind.Code(), b.kind.Code()), cmp.Compare(a.status, b.status))
	})
	for i, g := range groups {
		s := r.sums[g]
		label := []cell{text(g.currency), text(spanish.TypeName(g.kind)), text(spanish.Status(g.status)), integer(s.documents)}
		rows = append(rows, append(label, s.cells(amountStyle)...))
		if i+1 == len(groups) || groups[i+1].currency != g.currency {
			total := totals[g.currency]
			label = []cell{{boldTextStyle, g.currency}, {boldTextStyle, "Total"}, {}, integer(total.documents)}
			rows = append(rows, append(label, total.cells(totalStyle)...), nil)
		}
	}
	return rows
}

func (r *register) write(rows [][]cell) error {
	for _, cells := range rows {
		if err := r.book.row(cells...); err != nil {
			return err
		}
	}
	return nil
}

// registerNotes say whose register it is and how to read it.
func registerNotes(company *store.Company, month string) []string {
	notes := []string{
		fmt.Sprintf("Registro de ventas de %s, RUC %s. Periodo %s.", company.Issuer.LegalName, company.Issuer.RUC, month),
		"Las notas de crédito restan. Los comprobantes rechazados y anulados figuran en cero.",
		"Los pendientes y los que están en anulación suman hasta que la SUNAT responda.",
		"Cada importe está en la moneda de su comprobante, salvo la detracción y la percepción, que están en soles.",
	}
	if company.Tenant.Environment() == store.Test {
		notes = append(notes, "Entorno de PRUEBA: estos comprobantes no tienen valor tributario.")
	}
	return notes
}
