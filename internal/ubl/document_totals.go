package ubl

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// taxTotals writes a subtotal for each tax that a line has, even where advances leave nothing of it (2638).
func (w *writer) taxTotals(d *receipt.Document, sums *receipt.Totals) {
	schemes := make([]receipt.TaxScheme, 0, 4)
	var exciseBase decimal.Money
	for i := range d.Lines {
		l := &d.Lines[i]
		if scheme := l.Affectation.Scheme(); !slices.Contains(schemes, scheme) {
			schemes = append(schemes, scheme)
		}
		if l.ISC > 0 {
			exciseBase += l.Excise.Base
		}
	}
	subtotal := func(scheme receipt.TaxScheme, base, tax decimal.Money) {
		if slices.Contains(schemes, scheme) {
			w.openSubtotal(base, tax)
			w.closeSubtotal(scheme)
		}
	}

	t := &d.Totals
	w.open("cac:TaxTotal")
	w.amount("cbc:TaxAmount", t.Taxes())
	subtotal(receipt.SchemeIGV, t.Taxed, t.IGV)
	subtotal(receipt.SchemeIVAP, t.Taxed, t.IVAP)
	subtotal(receipt.SchemeExport, sums.Export, 0) // SUNAT wants this one before advances (3273).
	subtotal(receipt.SchemeFree, t.Free, t.FreeIGV)
	subtotal(receipt.SchemeExempt, t.Exempt, 0)
	subtotal(receipt.SchemeUnaffected, t.Unaffected, 0)
	if exciseBase > 0 {
		w.openSubtotal(exciseBase, t.ISC)
		w.closeSubtotal(receipt.SchemeISC)
	}
	if t.ICBPER > 0 {
		w.open("cac:TaxSubtotal")
		w.amount("cbc:TaxAmount", t.ICBPER)
		w.open("cac:TaxCategory")
		w.closeSubtotal(receipt.SchemeICBPER)
	}
	w.close()
}

// openSubtotal leaves cac:TaxCategory open, for closeSubtotal to end.
func (w *writer) openSubtotal(base, tax decimal.Money) {
	w.open("cac:TaxSubtotal")
	w.amount("cbc:TaxableAmount", base)
	w.amount("cbc:TaxAmount", tax)
	w.open("cac:TaxCategory")
}

func (w *writer) closeSubtotal(scheme receipt.TaxScheme) {
	w.open("cac:TaxScheme")
	w.text("cbc:ID", scheme.ID)
	w.text("cbc:Name", scheme.Name)
	w.text("cbc:TaxTypeCode", scheme.TypeCode)
	w.close()
	w.close()
	w.close()
}

func (w *writer) monetaryTotals(d *receipt.Document, sums *receipt.Totals, names *layout) {
	unlessZero := func(path string, amount decimal.Money) {
		if amount != 0 {
			w.amount(path, amount)
		}
	}
	w.open(names.totals)
	w.amount("cbc:LineExtensionAmount", sums.Value())
	w.amount("cbc:TaxInclusiveAmount", sums.Payable)
	unlessZero("cbc:ChargeTotalAmount", d.Totals.ServiceCharge)
	unlessZero("cbc:PrepaidAmount", d.Totals.Prepaid)
	unlessZero("cbc:PayableRoundingAmount", d.Totals.Rounding)
	w.amount("cbc:PayableAmount", d.Totals.Payable)
	w.close()
}
