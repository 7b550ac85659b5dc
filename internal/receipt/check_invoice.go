package receipt

import (
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/fault"
)

// rentCode is the one product under operation 0112 that needs no further data.
const rentCode = "80131501"

// invoice checks what only a factura or a boleta has.
func (c *checker) invoice() {
	s := c.sale
	const noteOnly = "Only a credit or debit note has this; remove it or change the type."
	c.forbid("/reference", s.Reference != nil, noteOnly)
	c.forbid("/reason_code", s.ReasonCode != "", noteOnly)
	c.forbid("/reason", s.Reason != "", noteOnly)

	operation := c.operation()
	c.operationFits(operation)
	c.countryOfUse(operation)
	if s.Type == Factura {
		c.facturaBuyer(operation)
	} else {
		c.forbid("/customer/id_type", c.buyerIDType() == RUC && (isExport(operation) || operation == "0401"),
			"A boleta to a buyer abroad cannot name a RUC; give a passport or foreign document (SUNAT 2800).")
	}
	c.mixture(operation)
	c.prepayments()
	c.installments(c.issued, "3267")
	c.detraction()
	c.withholding()
	c.perception()
}

// mixture refuses lines that cannot share a document.
func (c *checker) mixture(operation string) {
	switch {
	case isExport(operation):
		c.everyLine(only(Export), `Every line of an export has affectation "40"; put the rest on another document (SUNAT 2642, 3107).`)
	case c.sale.hasLine(Export):
		c.everyLine(except(Export),
			"An export goes on a document of its own, under an operation from 0200 to 0208 (SUNAT 2642, 3107).")
	default:
		c.riceAlone()
	}
}

// riceAlone blames the lines that differ from the first, or from the original's that a note credits.
func (c *checker) riceAlone() {
	s := c.sale
	rice := len(s.Lines) > 0 && s.Lines[0].Affectation == Rice
	if s.creditsParts() {
		if c.original == nil {
			return
		}
		rice = c.original.SellsRice()
	}
	fits := except(Rice)
	if rice {
		fits = only(Rice)
	}
	c.everyLine(fits, `Rice under IVAP ("17") shares a document with nothing else; put this line on another (SUNAT 2644).`)
}

func isExport(operation string) bool { return strings.HasPrefix(operation, "020") }

// operation returns the sale's code in catalog 51: the one given if we can issue it, or else the one implied.
func (c *checker) operation() string {
	s := c.sale
	switch s.OperationType {
	case "", "0101", "0200", "0201", "0203", "0204", "0206", "0207", "0208", "0401", "1001", "2001", "2103":
	case "0112", "2106":
		c.forbid("/operation_type", s.Type != Factura, "This operation is for facturas only (SUNAT 3206).")
	case "0113":
		c.forbid("/operation_type", s.Type != Boleta, "This operation is for boletas only (SUNAT 3206).")
	default:
		if lacking := unsupportedOperations[s.OperationType]; lacking != "" {
			c.refuse("/operation_type", fault.NotAllowed, "Operation %s needs %s, which this server does not take.", s.OperationType, lacking)
		} else {
			c.refuse("/operation_type", fault.Invalid, "Give a code of catalog 51 for a sale, or leave it out to have it derived (SUNAT 3206).")
		}
		implied := *s
		implied.OperationType = ""
		return implied.operationType()
	}
	return s.operationType()
}

// unsupportedOperations says what data each would need.
var unsupportedOperations = map[string]string{
	"0202": "the guest's passport and dates of stay (SUNAT 3136 to 3145)",
	"0205": "the traveller's passport (SUNAT 3136 to 3139)",
	"0301": "the air waybill's origin and destination (SUNAT 3168 to 3171)",
	"0302": "the rail passenger's seat and journey (SUNAT 3156 to 3167)",
	"1002": "the fishing boat and its catch (SUNAT 3063, 3130 to 3134)",
	"1003": "the passengers and their journey",
	"1004": "the freight's route and reference values (SUNAT 3116 to 3126)",
	"2002": "the income tax withheld (SUNAT 3316)",
	"2100": "the loan's contract (SUNAT 3241)",
	"2101": "the loan's contract (SUNAT 3241)",
	"2102": "the loan's contract (SUNAT 3241)",
	"2104": "the insurance policy (SUNAT 3242)",
	"2105": "the pension fund member's account (SUNAT 2595 to 2597)",
}

// operationFits holds the operation against the rest of the sale.
func (c *checker) operationFits(operation string) {
	s := c.sale
	c.forbid("/detraction", s.Detraction != nil && operation != "1001",
		"A detraction makes the operation 1001, so it cannot go with an export or another operation_type (SUNAT 3128).")
	c.forbid("/perception", s.Perception != nil && operation != "2001",
		"A perception makes the operation 2001, so it cannot go with a detraction, an export or another operation_type (SUNAT 3308).")
	switch {
	case operation == "1001" && s.Detraction == nil:
		c.refuse("/detraction", fault.Required, "Operation 1001 needs the detraction's code, percent and account (SUNAT 3127).")
	case operation == "2001" && s.Perception == nil && (s.Type == Boleta || len(s.Installments) == 0):
		c.refuse("/perception", fault.Required, "Operation 2001 needs the perception's code (SUNAT 3093).")
	case operation == "0112" && !slices.ContainsFunc(s.Lines, func(line SaleLine) bool { return line.SunatCode == rentCode }):
		c.refuse("/operation_type", fault.Mismatch, "Operation 0112 needs a line with sunat_code %s, the rent of a home (SUNAT 3181).", rentCode)
	case operation == "0113":
		c.everyLine(func(a Affectation) bool { return !a.BearsTax() }, `A boleta under the Nuevo RUS shows no IGV: give affectation "20" or "30" (SUNAT 3240).`)
	}
}

func (c *checker) countryOfUse(operation string) {
	switch country := c.sale.CountryOfUse; {
	case operation != "0201" && operation != "0208":
		c.forbid("/country_of_use", country != "", `Only an export of services has this: lines with affectation "40", under operation 0201 or 0208.`)
	case !countryCodes[country] || country == "PE":
		c.refuse("/country_of_use", requiredOr(country == "", fault.Invalid),
			`Give the two-letter code of the foreign country where the service is used, such as "US" (SUNAT 3098, 3099).`)
	}
}

func (c *checker) facturaBuyer(operation string) {
	idType := c.buyerIDType()
	if isExport(operation) || operation == "0401" {
		if c.sale.Customer == nil {
			c.refuse("/customer", fault.Required, "Give the buyer's name and, if there is one, identity document (SUNAT 2021).")
		}
		fromTacna := slices.ContainsFunc(c.sale.Legends, func(legend Legend) bool { return legend.Code == "2008" })
		c.forbid("/customer/id_type", idType == RUC && !fromTacna && (operation == "0200" || operation == "0201" || operation == "0204"),
			"The buyer of this export cannot have a RUC; give a passport or foreign document (SUNAT 2800).")
		return
	}
	allowed, detail := []IDType{RUC}, "A factura needs a buyer with a RUC; anyone else gets a boleta (SUNAT 2800)."
	switch operation {
	case "0112":
		allowed, detail = []IDType{RUC, DNI}, "Operation 0112 needs a buyer with a RUC or a DNI (SUNAT 2800)."
	case "2106":
		allowed, detail = []IDType{Passport}, "A tax-free sale to a tourist needs the buyer's passport (SUNAT 2800)."
	}
	if c.requireBuyer(detail) {
		c.forbid("/customer/id_type", idType != "" && !slices.Contains(allowed, idType), detail)
	}
}
