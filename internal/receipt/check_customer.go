package receipt

import (
	"net/mail"
	"strings"

	"github.com/unavez/unavez/internal/fault"
)

// maxEmailBytes is the longest address that SMTP carries.
const maxEmailBytes = 254

// customer checks the buyer's own fields. Which buyer a document may have is its operation's or its original's affair.
func (c *checker) customer() {
	buyer := c.sale.Customer
	if buyer == nil {
		return
	}
	at := c.object("/customer")
	name := textRule{"the buyer's name", 3, 1500, "2022"}
	inherited := c.original != nil && c.original.Customer.identified()
	if buyer.identified() && !inherited || c.sale.Type == Factura {
		at.requiredText("/name", buyer.Name, name)
	} else {
		at.optionalText("/name", buyer.Name, name)
	}
	if buyer.identified() && !inherited { // agreesWithOriginal checks one that is repeated
		buyer.checkIdentity(at)
	}
	at.optionalText("/address", buyer.Address, textRule{"the buyer's address", 1, 500, ""})
	if buyer.Email != "" && !isEmail(buyer.Email) {
		at.refuse("/email", fault.Invalid, `Give one address and nothing else, as in "compras@example.com", or leave it out.`)
	}
}

// identified reports whether the buyer shows any part of an identity document.
func (c *Customer) identified() bool { return c != nil && (c.IDType != "" || c.IDNumber != "") }

func (c *Customer) checkIdentity(at spot) {
	if c.IDType.Code() == "" {
		at.refuse("/id_type", requiredOr(c.IDType == "", fault.Invalid), "Give ruc, dni, ce, passport or foreign (SUNAT 2015, 2016).")
	}
	switch {
	case c.IDNumber == "":
		at.refuse("/id_number", fault.Required, "Give the number of the buyer's identity document (SUNAT 2014).")
	case c.IDType == RUC:
		at.ruc("/id_number", c.IDNumber, "2017, 1083")
	case c.IDType == DNI && !hasDigits(c.IDNumber, 8):
		at.refuse("/id_number", fault.Invalid, "Give the DNI's 8 digits, with any leading zeros and without the check digit (SUNAT 2801, 4207).")
	case strings.Contains(c.IDNumber, "|"):
		at.refuse("/id_number", fault.Invalid, "Remove the vertical bar, which parts the fields of the QR code.")
	default:
		at.optionalText("/id_number", c.IDNumber, textRule{"the number", 1, 15, "2802, 4208"})
	}
}

func isEmail(text string) bool {
	if len(text) > maxEmailBytes {
		return false
	}
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

// requireBuyer refuses a sale whose buyer shows no identity document, and reports whether there is one.
func (c *checker) requireBuyer(detail string) bool {
	switch buyer := c.sale.Customer; {
	case buyer == nil:
		c.refuse("/customer", fault.Required, "%s", detail)
	case !buyer.identified():
		c.refuse("/customer/id_type", fault.Required, "%s", detail)
		c.refuse("/customer/id_number", fault.Required, "%s", detail)
	default:
		return true
	}
	return false
}

// buyerIDType returns the kind of the buyer's document, or "" if it is absent or unknown.
func (c *checker) buyerIDType() IDType {
	if buyer := c.sale.Customer; buyer != nil && buyer.IDType.Code() != "" {
		return buyer.IDType
	}
	return ""
}
