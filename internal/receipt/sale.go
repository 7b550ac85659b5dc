package receipt

import "github.com/unavez/unavez/internal/decimal"

// Sale is what a caller says was sold. Compute turns it into a Document.
type Sale struct {
	CompanyID          string  `json:"company_id,omitzero" doc:"May be left out when the API key sees exactly one company."`
	ExternalID         *string `json:"external_id,omitzero" doc:"Your own name for the sale, 1 to 64 characters. It gets one document for ever."`
	ReplacesDocumentID string  `json:"replaces_document_id,omitzero" doc:"The rejected document that this one corrects."`

	Type         Type             `json:"type"`
	Series       string           `json:"series,omitzero"`
	IssueDate    Date             `json:"issue_date,omitzero"`
	DueDate      Date             `json:"due_date,omitzero"`
	Currency     string           `json:"currency,omitzero"`
	ExchangeRate *decimal.Decimal `json:"exchange_rate,omitzero"`
	Customer     *Customer        `json:"customer,omitzero"`
	Lines        []SaleLine       `json:"lines,omitzero"`

	Discount      *Adjustment      `json:"discount,omitzero"`
	ServiceCharge *Adjustment      `json:"service_charge,omitzero"`
	Prepayments   []SalePrepayment `json:"prepayments,omitzero"`
	Installments  []Installment    `json:"installments,omitzero"`
	Detraction    *SaleDetraction  `json:"detraction,omitzero"`
	Withholding   bool             `json:"withholding,omitzero"`
	Perception    *SalePerception  `json:"perception,omitzero"`
	Rounding      decimal.Money    `json:"rounding,omitzero"`
	ExpectedTotal *decimal.Money   `json:"expected_total,omitzero"`

	OperationType  string          `json:"operation_type,omitzero"`
	PurchaseOrder  string          `json:"purchase_order,omitzero"`
	DispatchGuides []DispatchGuide `json:"dispatch_guides,omitzero"`
	CountryOfUse   string          `json:"country_of_use,omitzero"`
	Legends        []Legend        `json:"legends,omitzero"`
	Note           string          `json:"note,omitzero"`

	Reference  *Reference `json:"reference,omitzero"`
	ReasonCode string     `json:"reason_code,omitzero"`
	Reason     string     `json:"reason,omitzero"`
}

// SaleLine is one thing sold, or on a credit note a part of the original's line.
type SaleLine struct {
	Line        *int             `json:"line,omitzero" doc:"On a credit note, the original's line, counted from 1."`
	Description string           `json:"description,omitzero"`
	Quantity    *decimal.Decimal `json:"quantity,omitzero"`
	Unit        string           `json:"unit,omitzero"`
	Code        string           `json:"code,omitzero"`
	SunatCode   string           `json:"sunat_code,omitzero"`
	Affectation Affectation      `json:"affectation,omitzero"`
	UnitPrice   *decimal.Decimal `json:"unit_price,omitzero" doc:"Taxes included."`
	UnitValue   *decimal.Decimal `json:"unit_value,omitzero" doc:"Taxes excluded."`
	Discount    *Adjustment      `json:"discount,omitzero"`
	PlasticBag  bool             `json:"plastic_bag,omitzero"`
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
	IDType   IDType `json:"id_type,omitzero"`
	IDNumber string `json:"id_number,omitzero"`
	Name     string `json:"name,omitzero"`
	Address  string `json:"address,omitzero"`
	Email    string `json:"email,omitzero"`
}

// Adjustment is a discount or a charge, as an amount or as a percentage.
type Adjustment struct {
	Amount  *decimal.Money   `json:"amount,omitzero"`
	Percent *decimal.Decimal `json:"percent,omitzero"`
}

// SaleISC is the excise tax on a line.
type SaleISC struct {
	System        string           `json:"system"`
	Rate          *decimal.Decimal `json:"rate,omitzero"`
	AmountPerUnit *decimal.Decimal `json:"amount_per_unit,omitzero"`
	RetailPrice   *decimal.Decimal `json:"retail_price,omitzero"`
}

// Link points at another document: ours by id, or any by its name.
type Link struct {
	DocumentID string `json:"document_id,omitzero"`
	Type       Type   `json:"type,omitzero"`
	Series     string `json:"series,omitzero"`
	Number     int64  `json:"number,omitzero"`
}

// Reference is the document that a note modifies.
type Reference struct {
	Link
	IssueDate Date `json:"issue_date,omitzero"`
}

// SalePrepayment deducts an advance, taxes included.
type SalePrepayment struct {
	Link
	Amount *decimal.Money `json:"amount,omitzero"`
}

// Installment is one payment of a credit sale.
type Installment struct {
	DueDate Date          `json:"due_date"`
	Amount  decimal.Money `json:"amount"`
}

// SaleDetraction is the share that the buyer deposits in the Banco de la Nación.
type SaleDetraction struct {
	Code    string           `json:"code"`
	Percent *decimal.Decimal `json:"percent"`
	Account string           `json:"account"`
	Amount  *decimal.Money   `json:"amount,omitzero" doc:"In soles."`
}

// SalePerception names the regime under which the seller collects IGV in advance.
type SalePerception struct {
	Code string `json:"code"`
}

// DispatchGuide names a guía de remisión.
type DispatchGuide struct {
	Type   string `json:"type,omitzero"`
	Series string `json:"series"`
	Number int64  `json:"number"`
}

// Legend is a text of SUNAT's catalog 52.
type Legend struct {
	Code string `json:"code"`
	Text string `json:"text,omitzero"`
}
