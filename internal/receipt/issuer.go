package receipt

// TaxRegime picks the IGV rate that a company charges.
type TaxRegime string

const (
	General    TaxRegime = "general"
	Restaurant TaxRegime = "restaurant"
)

// Address is a company's or a branch's place.
type Address struct {
	Street     string `json:"street"`
	Ubigeo     string `json:"ubigeo" doc:"INEI's six-digit code of the district."`
	District   string `json:"district"`
	Province   string `json:"province"`
	Department string `json:"department"`
}

// Establishment is a branch that SUNAT knows by a four-digit code.
type Establishment struct {
	Code    string  `json:"code"`
	Address Address `json:"address"`
}

// BranchCode returns the code by which SUNAT knows the branch, which is 0000 for nil, the head office.
func (e *Establishment) BranchCode() string {
	if e == nil {
		return "0000"
	}
	return e.Code
}

// Issuer is a company as its documents show it.
type Issuer struct {
	RUC       string    `json:"ruc"`
	LegalName string    `json:"legal_name"`
	TradeName string    `json:"trade_name,omitzero"`
	Address   Address   `json:"address"`
	TaxRegime TaxRegime `json:"tax_regime,omitzero" enum:"general,restaurant"`
}

// Series is a run of numbers for one type of document.
type Series struct {
	Type Type   `json:"type"`
	Name string `json:"series"`
	// Establishment is nil at the head office.
	Establishment *Establishment `json:"establishment,omitzero"`
}
