package client

// Decimal is an exact number as text, such as "118.00". It never passes through a float.
type Decimal string

// Date is a day in Lima as YYYY-MM-DD.
type Date string

// Type is the kind of a document.
type Type string

const (
	Factura    Type = "factura"
	Boleta     Type = "boleta"
	CreditNote Type = "credit_note"
	DebitNote  Type = "debit_note"
)

// IDType is the kind of a buyer's identity document.
type IDType string

const (
	RUC      IDType = "ruc"
	DNI      IDType = "dni"
	CE       IDType = "ce"
	Passport IDType = "passport"
	Foreign  IDType = "foreign"
)

// Sale is what was sold. A zero field is left out, and the server's default
// applies; the server's /docs page describes each one.
type Sale struct {
	CompanyID string `json:"company_id,omitzero"`
	// ExternalID is your own name for the sale, which gets one document for ever.
	ExternalID         string `json:"external_id,omitzero"`
	ReplacesDocumentID string `json:"replaces_document_id,omitzero"`

	Type         Type       `json:"type"`
	Series       string     `json:"series,omitzero"`
	IssueDate    Date       `json:"issue_date,omitzero"`
	DueDate      Date       `json:"due_date,omitzero"`
	Currency     string     `json:"currency,omitzero"`
	ExchangeRate Decimal    `json:"exchange_rate,omitzero"`
	Customer     *Customer  `json:"customer,omitzero"`
	Lines        []SaleLine `json:"lines,omitzero"`

	Discount      *Adjustment     `json:"discount,omitzero"`
	ServiceCharge *Adjustment     `json:"service_charge,omitzero"`
	Prepayments   []Prepayment    `json:"prepayments,omitzero"`
	Installments  []Installment   `json:"installments,omitzero"`
	Detraction    *Detraction     `json:"detraction,omitzero"`
	Withholding   bool            `json:"withholding,omitzero"`
	Perception    *SalePerception `json:"perception,omitzero"`
	Rounding      Decimal         `json:"rounding,omitzero"`
	ExpectedTotal Decimal         `json:"expected_total,omitzero"`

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

// SaleLine is one thing sold. Give UnitPrice, with taxes, or UnitValue, without.
type SaleLine struct {
	// Line, on a credit note, is the original's line, counted from 1.
	Line        int         `json:"line,omitzero"`
	Description string      `json:"description,omitzero"`
	Quantity    Decimal     `json:"quantity,omitzero"`
	Unit        string      `json:"unit,omitzero"`
	Code        string      `json:"code,omitzero"`
	SunatCode   string      `json:"sunat_code,omitzero"`
	Affectation string      `json:"affectation,omitzero"`
	UnitPrice   Decimal     `json:"unit_price,omitzero"`
	UnitValue   Decimal     `json:"unit_value,omitzero"`
	Discount    *Adjustment `json:"discount,omitzero"`
	PlasticBag  bool        `json:"plastic_bag,omitzero"`
	ISC         *SaleISC    `json:"isc,omitzero"`
}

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
	Amount  Decimal `json:"amount,omitzero"`
	Percent Decimal `json:"percent,omitzero"`
}

// SaleISC is the excise tax on a line.
type SaleISC struct {
	System        string  `json:"system"`
	Rate          Decimal `json:"rate,omitzero"`
	AmountPerUnit Decimal `json:"amount_per_unit,omitzero"`
	RetailPrice   Decimal `json:"retail_price,omitzero"`
}

// Reference is the document that a note modifies: by id, or by type, series and number.
type Reference struct {
	DocumentID string `json:"document_id,omitzero"`
	Type       Type   `json:"type,omitzero"`
	Series     string `json:"series,omitzero"`
	Number     int64  `json:"number,omitzero"`
	IssueDate  Date   `json:"issue_date,omitzero"`
}

// Prepayment deducts an advance, taxes included: by id, or by type, series and number.
type Prepayment struct {
	DocumentID string  `json:"document_id,omitzero"`
	Type       Type    `json:"type,omitzero"`
	Series     string  `json:"series,omitzero"`
	Number     int64   `json:"number,omitzero"`
	Amount     Decimal `json:"amount,omitzero"`
}

// Installment is one payment of a credit sale.
type Installment struct {
	DueDate Date    `json:"due_date"`
	Amount  Decimal `json:"amount"`
}

// Detraction is the share that the buyer deposits in the Banco de la Nación.
type Detraction struct {
	Code    string  `json:"code"`
	Percent Decimal `json:"percent"`
	Account string  `json:"account"`
	Amount  Decimal `json:"amount,omitzero"`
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
