package client

import "strconv"

// Content is a sale with every amount computed. It never changes once issued.
type Content struct {
	Type   Type   `json:"type"`
	Series string `json:"series"`
	// Number is zero in a preview.
	Number        int64          `json:"number"`
	IssueDate     Date           `json:"issue_date"`
	IssueTime     string         `json:"issue_time"`
	DueDate       Date           `json:"due_date,omitzero"`
	Currency      string         `json:"currency"`
	ExchangeRate  Decimal        `json:"exchange_rate,omitzero"`
	OperationType string         `json:"operation_type,omitzero"`
	Issuer        Issuer         `json:"issuer"`
	Establishment *Establishment `json:"establishment,omitzero"`
	Customer      *Customer      `json:"customer"`

	TaxRate       Decimal `json:"tax_rate"`
	TaxIncluded   bool    `json:"tax_included"`
	Lines         []Line  `json:"lines"`
	Totals        Totals  `json:"totals"`
	AmountInWords string  `json:"amount_in_words"`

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
	ReasonCode string     `json:"reason_code,omitzero"`
	Reason     string     `json:"reason,omitzero"`
}

// Label is the name as people and SUNAT write it: F001-42.
func (c *Content) Label() string { return c.Series + "-" + strconv.FormatInt(c.Number, 10) }

// Line is a computed line. An amount that does not apply is empty.
type Line struct {
	Line        int     `json:"line,omitzero"`
	Description string  `json:"description"`
	Quantity    Decimal `json:"quantity"`
	Unit        string  `json:"unit"`
	Code        string  `json:"code,omitzero"`
	SunatCode   string  `json:"sunat_code,omitzero"`
	Affectation string  `json:"affectation"`
	UnitValue   Decimal `json:"unit_value"`
	UnitPrice   Decimal `json:"unit_price"`
	Discount    Decimal `json:"discount,omitzero"`
	Value       Decimal `json:"value"`
	ISC         Decimal `json:"isc,omitzero"`
	Excise      *Excise `json:"isc_detail,omitzero"`
	IGV         Decimal `json:"igv"`
	IVAP        Decimal `json:"ivap,omitzero"`
	ICBPER      Decimal `json:"icbper,omitzero"`
	FreeIGV     Decimal `json:"free_igv,omitzero"`
	Total       Decimal `json:"total"`
}

// Excise is how a line's ISC is reported: Amount is Rate percent of Base.
type Excise struct {
	System string  `json:"system"`
	Rate   Decimal `json:"rate"`
	Base   Decimal `json:"base"`
	Amount Decimal `json:"amount"`
}

// Totals are a document's sums in its currency; Detraction and Perception are in soles.
type Totals struct {
	Taxed         Decimal `json:"taxed"`
	Exempt        Decimal `json:"exempt"`
	Unaffected    Decimal `json:"unaffected"`
	Export        Decimal `json:"export"`
	Free          Decimal `json:"free"`
	FreeIGV       Decimal `json:"free_igv"`
	Discount      Decimal `json:"discount"`
	IGV           Decimal `json:"igv"`
	IVAP          Decimal `json:"ivap"`
	ISC           Decimal `json:"isc"`
	ICBPER        Decimal `json:"icbper"`
	ServiceCharge Decimal `json:"service_charge"`
	Prepaid       Decimal `json:"prepaid"`
	Rounding      Decimal `json:"rounding"`
	Payable       Decimal `json:"payable"`
	Detraction    Decimal `json:"detraction"`
	Withholding   Decimal `json:"withholding"`
	Perception    Decimal `json:"perception"`
	NetPending    Decimal `json:"net_pending"`
}

// Perception is IGV collected in advance on top of the total, in soles.
type Perception struct {
	Code    string  `json:"code"`
	Percent Decimal `json:"percent"`
	Base    Decimal `json:"base"`
	Amount  Decimal `json:"amount"`
	Total   Decimal `json:"total"`
}

// Issuer is a company as its documents show it.
type Issuer struct {
	RUC       string  `json:"ruc"`
	LegalName string  `json:"legal_name"`
	TradeName string  `json:"trade_name,omitzero"`
	Address   Address `json:"address"`
	TaxRegime string  `json:"tax_regime,omitzero"`
}

// Establishment is a branch that SUNAT knows by a four-digit code.
type Establishment struct {
	Code    string  `json:"code"`
	Address Address `json:"address"`
}

// Address is a company's or a branch's place.
type Address struct {
	Street     string `json:"street"`
	Ubigeo     string `json:"ubigeo"`
	District   string `json:"district"`
	Province   string `json:"province"`
	Department string `json:"department"`
}
