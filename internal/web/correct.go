package web

import (
	"slices"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// correctParameter names the rejected document that a form replaces.
const correctParameter = "corrige"

// correctPath leads to the form for a rejected document's replacement. A note has
// none if its original was issued elsewhere or no longer stands.
func (v *visit) correctPath(d *store.Document) (string, error) {
	if !d.Type.IsNote() {
		return v.Link("/panel/emitir", companyParameter, d.CompanyID, correctParameter, d.ID), nil
	}
	frozen, err := d.Receipt()
	if err != nil || frozen.Reference.DocumentID == "" {
		return "", err
	}
	original, err := v.read().Document(d.Scope, frozen.Reference.DocumentID)
	if err != nil || !stands(original) {
		return "", err
	}
	for _, kind := range noteKinds {
		if kind.Type == d.Type && slices.Contains(kind.reasons, frozen.ReasonCode) {
			return v.Link(documentPath(original.ID)+"/notas/"+kind.Slug, correctParameter, d.ID), nil
		}
	}
	return "", nil
}

// replaced returns the document that the address asks to correct, or nil.
func (v *visit) replaced() (*store.Document, error) {
	if id := v.query.Get(correctParameter); id != "" {
		return v.read().Document(v.scope(), id)
	}
	return nil, nil
}

// fillFrom copies all that the form can hold of a rejected sale, except its date, which may have grown too old.
func (f *form) fillFrom(d *receipt.Document) {
	buyer := orZero(d.Customer)
	f.fill("/type", string(d.Type), "/series", d.Series, "/note", d.Note, "/purchase_order", d.PurchaseOrder, "/country_of_use", d.CountryOfUse,
		"/customer/id_type", string(buyer.IDType), "/customer/id_number", buyer.IDNumber, "/customer/name", buyer.Name,
		"/customer/address", buyer.Address, "/customer/email", buyer.Email)
	if d.Currency != "PEN" {
		f.fill("/currency", d.Currency)
	}
	if !d.ExchangeRate.IsZero() {
		f.fill("/exchange_rate", d.ExchangeRate.String())
	}
	if len(d.DispatchGuides) > 0 {
		guide := d.DispatchGuides[0]
		f.fill("/dispatch_guides", receipt.Name{Series: guide.Series, Number: guide.Number}.Label())
	}
	f.fillLines(d)
	f.fillPayment(d)
}

// fillLines puts a global discount on the lines, since discounts cannot be told apart once computed.
func (f *form) fillLines(d *receipt.Document) {
	switch {
	case len(d.Lines) > maxRows:
		f.cannotRead("/lines", "El comprobante rechazado tiene más ítems de los que caben aquí. Emítelo de nuevo desde tu sistema.")
		return
	case slices.ContainsFunc(d.Lines, func(line receipt.Line) bool { return line.Excise != nil }):
		f.cannotRead("/lines", "El comprobante rechazado lleva ISC, que aquí no se puede indicar. Emítelo de nuevo desde tu sistema.")
		return
	}
	if !d.TaxIncluded {
		f.fill(pricingField, "excluded")
	}
	for i, line := range d.Lines {
		row := rowAt("/lines", i)
		price, amount := pricedAsGiven(d, line)
		f.fill(row+"/description", line.Description, row+"/quantity", line.Quantity.String(), row+"/unit", line.Unit,
			row+"/code", line.Code, row+"/affectation", string(line.Affectation), row+"/unit_price", price.Fixed(2))
		if line.Discount != 0 && !line.Affectation.Free() {
			f.fill(row+"/discount", (line.Quantity.Times(price) - amount).String())
		}
		if line.ICBPER != 0 {
			f.fill(row+"/plastic_bag", "on")
		}
	}
}

func (f *form) fillPayment(d *receipt.Document) {
	f.fill("/due_date", string(d.DueDate), "/perception", orZero(d.Perception).Code)
	if d.Totals.ServiceCharge != 0 {
		f.fill("/service_charge", d.Totals.ServiceCharge.String())
	}
	if d.Totals.Rounding != 0 {
		f.fill("/rounding", d.Totals.Rounding.String())
	}
	if d.Totals.Withholding != 0 {
		f.fill("/withholding", "on")
	}
	if deposit := d.Detraction; deposit != nil {
		f.fill("/detraction/code", deposit.Code, "/detraction/percent", deposit.Percent.String(), "/detraction/account", deposit.Account)
	}
	for i, advance := range d.Prepayments {
		row := rowAt("/prepayments", i)
		f.fill(row+"/label", receipt.Name{Series: advance.Series, Number: advance.Number}.Label(), row+"/amount", advance.Amount.String())
	}
	for i, installment := range d.Installments {
		row := rowAt("/installments", i)
		f.fill(row+"/due_date", string(installment.DueDate), row+"/amount", installment.Amount.String())
	}
}
