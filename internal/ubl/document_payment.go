package ubl

import (
	"fmt"
	"strconv"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// payment writes how and to whom the document is paid.
func (w *writer) payment(d *receipt.Document) {
	if detraction := d.Detraction; detraction != nil {
		const depositInAccount = "001"
		w.open("cac:PaymentMeans")
		w.text("cbc:ID", "Detraccion")
		w.text("cbc:PaymentMeansCode", depositInAccount)
		w.text("cac:PayeeFinancialAccount/cbc:ID", detraction.Account)
		w.close()

		w.openTerms("Detraccion", detraction.Code)
		w.text("cbc:PaymentPercent", detraction.Percent.String())
		w.amountIn(receipt.Soles, "cbc:Amount", detraction.Amount)
		w.close()
	}
	if len(d.Installments) > 0 {
		w.openTerms("FormaPago", "Credito")
		w.amount("cbc:Amount", d.Totals.NetPending)
		w.close()
	} else if d.Type == receipt.Factura {
		w.openTerms("FormaPago", "Contado")
		w.close()
	}
	for i, installment := range d.Installments {
		w.openTerms("FormaPago", fmt.Sprintf("Cuota%03d", i+1))
		w.amount("cbc:Amount", installment.Amount)
		w.text("cbc:PaymentDueDate", string(installment.DueDate))
		w.close()
	}
	if d.Perception != nil {
		w.openTerms("Percepcion", "")
		w.amountIn(receipt.Soles, "cbc:Amount", d.Perception.Total)
		w.close()
	}
}

func (w *writer) openTerms(id, means string) {
	w.open("cac:PaymentTerms")
	w.text("cbc:ID", id)
	w.optional("cbc:PaymentMeansID", means)
}

// prepayments writes each advance, then what they take off each base. sums are the lines'.
func (w *writer) prepayments(d *receipt.Document, sums *receipt.Totals) {
	for i, advance := range d.Prepayments {
		w.open("cac:PrepaidPayment")
		w.integer("cbc:ID", int64(i+1))
		w.amount("cbc:PaidAmount", advance.Amount)
		w.close()
	}
	deduct := func(code string, before, after decimal.Money) {
		w.adjustment(adjustment{code: code, amount: before - after, base: before})
	}
	net := &d.Totals
	deduct("04", sums.Taxed, net.Taxed)
	deduct("05", sums.Exempt, net.Exempt)
	// Catalog 53 has no code for an advance on an export, which bears no tax either.
	deduct("06", sums.Unaffected+sums.Export, net.Unaffected+net.Export)
	deduct("20", sums.ISC, net.ISC)
}

// charges writes the service charge, the withholding and the perception.
func (w *writer) charges(d *receipt.Document) {
	t := &d.Totals
	w.adjustment(adjustment{code: "46", charge: true, amount: t.ServiceCharge})
	w.adjustment(adjustment{code: "62", percent: receipt.WithholdingPercent, amount: t.Withholding, base: t.Payable})
	if p := d.Perception; p != nil {
		w.adjustment(adjustment{code: p.Code, charge: true, percent: p.Percent, amount: p.Amount, base: p.Base, inSoles: true})
	}
}

// adjustment is a discount or a charge of catalog 53. Its percent and base are optional.
type adjustment struct {
	code            string
	charge, inSoles bool
	percent         decimal.Decimal
	amount, base    decimal.Money
}

// adjustment writes nothing for an amount of zero.
func (w *writer) adjustment(a adjustment) {
	if a.amount == 0 {
		return
	}
	currency := w.currency
	if a.inSoles {
		currency = receipt.Soles
	}
	w.open("cac:AllowanceCharge")
	w.text("cbc:ChargeIndicator", strconv.FormatBool(a.charge))
	w.text("cbc:AllowanceChargeReasonCode", a.code)
	if !a.percent.IsZero() {
		w.text("cbc:MultiplierFactorNumeric", a.percent.Div(decimal.Int(100)).String())
	}
	w.amountIn(currency, "cbc:Amount", a.amount)
	if a.base > 0 {
		w.amountIn(currency, "cbc:BaseAmount", a.base)
	}
	w.close()
}
