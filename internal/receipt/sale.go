package receipt

import "github.com/unavez/unavez/internal/decimal"

// Sale is what a caller says was sold. Compute turns it into a Document.
type Sale struct {
	CompanyID          string  `json:"company_id,omitzero" doc:"May be left out when the API key sees exactly one company."`
	ExternalID         *string `json:"external_id,omitzero" doc:"Your own name for the sale, 1 to 64 characters. It gets one document for ever."`
	ReplacesDocumentID string  `json:"replaces_document_id,omitzero" doc:"The rejected document that this one corrects."`

	Type         Type             `json:"type" enum:"factura,boleta,credit_note,debit_note"`
	Series       string           `json:"series,omitzero" doc:"Default: the company's first for the type and letter; for a note, one in its original's branch."`
	IssueDate    Date             `json:"issue_date,omitzero" doc:"Default: today in Lima."`
	DueDate      Date             `json:"due_date,omitzero"`
	Currency     string           `json:"currency,omitzero" doc:"ISO 4217. Default: PEN, or the original's."`
	ExchangeRate *decimal.Decimal `json:"exchange_rate,omitzero" doc:"Soles for one unit of the currency. Needed for detraction, perception, the bag tax and an anonymous boleta."`
	Customer     *Customer        `json:"customer,omitzero" doc:"Optional on a boleta up to S/ 700.00, and on a note whose original was issued here."`
	Lines        []SaleLine       `json:"lines,omitzero" doc:"1 to 999. A credit note without them credits its whole original."`

	Discount      *Adjustment      `json:"discount,omitzero" doc:"Shared among the paid lines in proportion."`
	ServiceCharge *Adjustment      `json:"service_charge,omitzero" doc:"On the value before taxes. It bears no IGV."`
	Prepayments   []SalePrepayment `json:"prepayments,omitzero" doc:"Advances to deduct."`
	Installments  []Installment    `json:"installments,omitzero" doc:"They make it a credit sale, and add up to net_pending."`
	Detraction    *SaleDetraction  `json:"detraction,omitzero"`
	Withholding   bool             `json:"withholding,omitzero" doc:"The buyer withholds 3% of the total."`
	Perception    *SalePerception  `json:"perception,omitzero"`
	Rounding      decimal.Money    `json:"rounding,omitzero" doc:"Cash rounding, from -1.00 to 1.00."`
	ExpectedTotal *decimal.Money   `json:"expected_total,omitzero" doc:"Your own total. The sale is refused if payable differs."`

	OperationType  string          `json:"operation_type,omitzero" doc:"Catalog 51. Derived unless given."`
	PurchaseOrder  string          `json:"purchase_order,omitzero"`
	DispatchGuides []DispatchGuide `json:"dispatch_guides,omitzero"`
	CountryOfUse   string          `json:"country_of_use,omitzero" doc:"Where an exported service is used, in two letters."`
	Legends        []Legend        `json:"legends,omitzero"`
	Note           string          `json:"note,omitzero" doc:"Free text, up to 200 characters."`

	Reference  *Reference `json:"reference,omitzero" doc:"On a note, the document that it modifies."`
	ReasonCode string     `json:"reason_code,omitzero" doc:"Catalog 09 on a credit note, 10 on a debit note."`
	Reason     string     `json:"reason,omitzero" doc:"Why the note is issued."`
}

// SaleLine is one thing sold, or on a credit note a part of the original's line.
type SaleLine struct {
	Line        *int             `json:"line,omitzero" doc:"On a credit note, the original's line, counted from 1."`
	Description string           `json:"description,omitzero" doc:"1 to 500 characters."`
	Quantity    *decimal.Decimal `json:"quantity,omitzero" doc:"With line, the default is all that is left of that line."`
	Unit        string           `json:"unit,omitzero" doc:"Catalog 03. Default: NIU."`
	Code        string           `json:"code,omitzero" doc:"Your own code for the product."`
	SunatCode   string           `json:"sunat_code,omitzero" doc:"The product's 8 digits in the UNSPSC."`
	Affectation Affectation      `json:"affectation,omitzero" enum:"10,11,12,13,14,15,16,17,20,21,30,31,32,33,34,35,36,37,40" doc:"10 taxed (default), 17 rice, 20 exempt, 30 unaffected, 40 export; the rest are free."`
	UnitPrice   *decimal.Decimal `json:"unit_price,omitzero" doc:"Taxes included."`
	UnitValue   *decimal.Decimal `json:"unit_value,omitzero" doc:"Taxes excluded."`
	Discount    *Adjustment      `json:"discount,omitzero" doc:"An amount is in the same terms as the price."`
	PlasticBag  bool             `json:"plastic_bag,omitzero" doc:"Adds the bag tax on top of the price."`
	ISC         *SaleISC         `json:"isc,omitzero"`
}

// IDType is the kind of a buyer's identity document.
type IDType string

const (
	RUC      IDType = "ruc"
	DNI      IDType = "dni"
	CE       IDType = "ce"
	Passport IDType = "passport"
	Foreign  IDType = "foreign"
)

var idTypeCodes = map[IDType]string{RUC: "6", DNI: "1", CE: "4", Passport: "7", Foreign: "0"}

// Code returns the type's code in SUNAT's catalog 06, or "" for an unknown type.
func (t IDType) Code() string { return idTypeCodes[t] }

// Customer is the buyer.
type Customer struct {
	IDType   IDType `json:"id_type,omitzero" enum:"ruc,dni,ce,passport,foreign"`
	IDNumber string `json:"id_number,omitzero"`
	Name     string `json:"name,omitzero"`
	Address  string `json:"address,omitzero"`
	Email    string `json:"email,omitzero"`
}

// Adjustment is a discount or a charge, as an amount or as a percentage.
type Adjustment struct {
	Amount  *decimal.Money   `json:"amount,omitzero" doc:"Give this or percent."`
	Percent *decimal.Decimal `json:"percent,omitzero"`
}

// SaleISC is the excise tax on a line.
type SaleISC struct {
	System        string           `json:"system" enum:"01,02,03" doc:"01 a rate on the value, 02 an amount per unit, 03 a rate on the retail price."`
	Rate          *decimal.Decimal `json:"rate,omitzero" doc:"A percentage, for systems 01 and 03."`
	AmountPerUnit *decimal.Decimal `json:"amount_per_unit,omitzero" doc:"For system 02."`
	RetailPrice   *decimal.Decimal `json:"retail_price,omitzero" doc:"For system 03: the price of one unit to which the rate applies."`
}

// Link points at another document: ours by id, or any by its name.
type Link struct {
	DocumentID string `json:"document_id,omitzero" doc:"Give this, or series and number."`
	Type       Type   `json:"type,omitzero" enum:"factura,boleta" doc:"Default: by the series."`
	Series     string `json:"series,omitzero"`
	Number     int64  `json:"number,omitzero"`
}

// Name is incomplete while the link has only an id. A computed document's links have it whole.
func (l Link) Name() Name { return Name{l.Type, l.Series, l.Number} }

// Reference is the document that a note modifies.
type Reference struct {
	Link
	IssueDate Date `json:"issue_date,omitzero" doc:"Needed for a document issued elsewhere; it sets the tax rate."`
}

// SalePrepayment deducts an advance, taxes included.
type SalePrepayment struct {
	Link
	Amount *decimal.Money `json:"amount,omitzero" doc:"Taxes included. Default: what is left of an advance issued here."`
}

// Installment is one payment of a credit sale.
type Installment struct {
	DueDate Date          `json:"due_date"`
	Amount  decimal.Money `json:"amount"`
}

// SaleDetraction is the share that the buyer deposits in the Banco de la Nación.
type SaleDetraction struct {
	Code    string           `json:"code" doc:"Catalog 54."`
	Percent *decimal.Decimal `json:"percent"`
	Account string           `json:"account" doc:"The seller's account at the Banco de la Nación."`
	Amount  *decimal.Money   `json:"amount,omitzero" doc:"In soles."`
}

// SalePerception names the regime under which the seller collects IGV in advance.
type SalePerception struct {
	Code string `json:"code" enum:"51,52,53" doc:"2%, 1% and 0.5%."`
}

// DispatchGuide names a guía de remisión.
type DispatchGuide struct {
	Type   string `json:"type,omitzero" enum:"09,31" doc:"The sender's or the carrier's. Default: by the series."`
	Series string `json:"series"`
	Number int64  `json:"number"`
}

// Label is the guide's name as people and SUNAT write it: T001-42.
func (g DispatchGuide) Label() string { return Name{Series: g.Series, Number: g.Number}.Label() }

// Legend is a text of SUNAT's catalog 52.
type Legend struct {
	Code string `json:"code" doc:"Catalog 52."`
	Text string `json:"text,omitzero" doc:"Default: the catalog's."`
}
