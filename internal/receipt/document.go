// Package receipt holds documents, their taxes, SUNAT's catalogs and rules, and
// the states a document goes through. It does no I/O.
package receipt

import (
	"strings"

	"github.com/unavez/unavez/internal/decimal"
)

// Document is a sale with every amount computed. It is frozen when issued, and
// its JSON is both what is stored and what the API shows.
type Document struct {
	Name
	IssueDate     Date            `json:"issue_date"`
	IssueTime     string          `json:"issue_time" doc:"HH:MM:SS in Lima."`
	DueDate       Date            `json:"due_date,omitzero"`
	Currency      string          `json:"currency"`
	ExchangeRate  decimal.Decimal `json:"exchange_rate,omitzero"`
	OperationType string          `json:"operation_type,omitzero" doc:"Catalog 51. Notes have none."`
	Issuer        Issuer          `json:"issuer"`
	Establishment *Establishment  `json:"establishment,omitzero" doc:"The series' branch; absent at the head office."`
	Customer      *Customer       `json:"customer"`

	TaxRate       decimal.Decimal `json:"tax_rate" doc:"The percentage of IGV or IVAP."`
	TaxIncluded   bool            `json:"tax_included" doc:"Whether lines were priced by unit_price rather than unit_value."`
	Lines         []Line          `json:"lines"`
	Totals        Totals          `json:"totals"`
	AmountInWords string          `json:"amount_in_words"`

	Prepayments  []Prepayment  `json:"prepayments,omitzero"`
	Installments []Installment `json:"installments,omitzero"`
	Detraction   *Detraction   `json:"detraction,omitzero"`
	Perception   *Perception   `json:"perception,omitzero"`

	PurchaseOrder  string          `json:"purchase_order,omitzero"`
	DispatchGuides []DispatchGuide `json:"dispatch_guides,omitzero"`
	CountryOfUse   string          `json:"country_of_use,omitzero"`
	Legends        []Legend        `json:"legends,omitzero"`
	Note           string          `json:"note,omitzero"`

	Reference  *Reference `json:"reference,omitzero"`
	ReasonCode string     `json:"reason_code,omitzero" doc:"Always 12 on a note that bears IVAP."`
	Reason     string     `json:"reason,omitzero"`
}

// Line is a computed line.
type Line struct {
	Line        int             `json:"line,omitzero" doc:"On a credit note, the original's line that this is part of."`
	Description string          `json:"description"`
	Quantity    decimal.Decimal `json:"quantity"`
	Unit        string          `json:"unit"`
	Code        string          `json:"code,omitzero"`
	SunatCode   string          `json:"sunat_code,omitzero"`
	Affectation Affectation     `json:"affectation" enum:"10,11,12,13,14,15,16,17,20,21,30,31,32,33,34,35,36,37,40"`
	UnitValue   decimal.Decimal `json:"unit_value" doc:"Before taxes and discounts."`
	UnitPrice   decimal.Decimal `json:"unit_price" doc:"With taxes, before discounts."`
	Discount    decimal.Money   `json:"discount,omitzero" doc:"What discounts take off the value."`
	Value       decimal.Money   `json:"value" doc:"After discounts, before taxes."`
	ISC         decimal.Money   `json:"isc,omitzero"`
	Excise      *Excise         `json:"isc_detail,omitzero"`
	IGV         decimal.Money   `json:"igv"`
	IVAP        decimal.Money   `json:"ivap,omitzero"`
	ICBPER      decimal.Money   `json:"icbper,omitzero" doc:"The bag tax."`
	FreeIGV     decimal.Money   `json:"free_igv,omitzero" doc:"The IGV of a free line, which the buyer does not pay."`
	Total       decimal.Money   `json:"total" doc:"What the buyer pays for the line."`
}

// Excise is how a line's ISC is reported: Amount is Rate percent of Base.
type Excise struct {
	System string          `json:"system" enum:"01,02,03"`
	Rate   decimal.Decimal `json:"rate"`
	Base   decimal.Money   `json:"base"`
	Amount decimal.Money   `json:"amount" doc:"Reported on a free line too, though not charged."`
}

// Totals are a document's sums in its currency; detraction and perception are in soles.
type Totals struct {
	Taxed         decimal.Money `json:"taxed" doc:"Value that bears IGV or IVAP, without ISC, net of prepayments."`
	Exempt        decimal.Money `json:"exempt"`
	Unaffected    decimal.Money `json:"unaffected"`
	Export        decimal.Money `json:"export"`
	Free          decimal.Money `json:"free" doc:"Reference value of the free lines."`
	FreeIGV       decimal.Money `json:"free_igv" doc:"IGV of the free lines, which is not charged."`
	Discount      decimal.Money `json:"discount" doc:"What discounts took off the paid lines, before taxes."`
	IGV           decimal.Money `json:"igv" doc:"Net of prepayments."`
	IVAP          decimal.Money `json:"ivap"`
	ISC           decimal.Money `json:"isc"`
	ICBPER        decimal.Money `json:"icbper" doc:"The bag tax."`
	ServiceCharge decimal.Money `json:"service_charge"`
	Prepaid       decimal.Money `json:"prepaid" doc:"Advances deducted, taxes included."`
	Rounding      decimal.Money `json:"rounding"`
	Payable       decimal.Money `json:"payable" doc:"The document's total."`
	Detraction    decimal.Money `json:"detraction" doc:"In soles."`
	Withholding   decimal.Money `json:"withholding"`
	Perception    decimal.Money `json:"perception" doc:"In soles, on top of payable."`
	NetPending    decimal.Money `json:"net_pending" doc:"payable less detraction and withholding; on a credit note with reason 13, the new installments' sum."`
}

// Prepayment is an advance that the document deducts, taxes included.
type Prepayment struct {
	Link
	Amount decimal.Money `json:"amount"`
}

// Detraction is the deposit that the buyer owes the Banco de la Nación, in soles.
type Detraction struct {
	Code    string          `json:"code"`
	Percent decimal.Decimal `json:"percent"`
	Account string          `json:"account"`
	Amount  decimal.Money   `json:"amount"`
}

// Perception is IGV collected in advance on top of the total, in soles.
type Perception struct {
	Code    string          `json:"code"`
	Percent decimal.Decimal `json:"percent"`
	Base    decimal.Money   `json:"base"`
	Amount  decimal.Money   `json:"amount"`
	Total   decimal.Money   `json:"total"`
}

// FileName is SUNAT's name for the document's files, without an extension.
func (d *Document) FileName() string { return d.Name.FileName(d.Issuer.RUC) }

// SellsRice reports whether the document bears IVAP, whose lines mix with no others.
func (d *Document) SellsRice() bool { return len(d.Lines) > 0 && d.Lines[0].Affectation == Rice }

// Buyer returns the buyer's catalog 06 code and number, which are "-" for an anonymous one.
func (d *Document) Buyer() (typeCode, number string) {
	if d.Customer == nil || d.Customer.IDNumber == "" {
		return "-", "-"
	}
	return d.Customer.IDType.Code(), d.Customer.IDNumber
}

// QR returns the text of the printed code. hash is the XML's DigestValue.
func (d *Document) QR(hash string) string {
	buyerType, buyerNumber := d.Buyer()
	return strings.Join([]string{
		d.Issuer.RUC, d.Type.Code(), d.Series, strings.TrimPrefix(d.Label(), d.Series+"-"),
		(d.Totals.IGV + d.Totals.IVAP).String(), d.Totals.Payable.String(),
		string(d.IssueDate), buyerType, buyerNumber, hash, "",
	}, "|")
}
