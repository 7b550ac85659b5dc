package receipt

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

const (
	maxBags = 99_999
	// mortgageCode is the product for which SUNAT wants the loan's particulars.
	mortgageCode = "84121901"
)

func (c *checker) lines() {
	s := c.sale
	switch {
	case len(s.Lines) > maxItems:
		c.refuse("/lines", fault.OutOfRange, "A document holds at most %d lines; split the sale (SUNAT 2023).", maxItems)
	case len(s.Lines) == 0 && s.Type != CreditNote:
		c.refuse("/lines", fault.Required, "Give 1 to %d lines.", maxItems)
	}
	pricedBy := ""
	for i := range s.Lines {
		line, at := &s.Lines[i], c.item("/lines", i)
		if line.isPart() {
			c.creditedLine(line, at)
			continue
		}
		line.check(at)
		field := c.price(line, at)
		if pricedBy == "" {
			pricedBy = field
		} else if field != "" && field != pricedBy {
			at.refuse(field, fault.Mismatch, "Give %s here too: all lines include taxes, or none does.", pricedBy[1:])
		}
	}
}

// check covers all of a line but its price.
func (line *SaleLine) check(at spot) {
	at.requiredText("/description", line.Description, textRule{"the description", 1, 500, "2026, 2027"})
	at.optionalText("/code", line.Code, textRule{"the product's code", 1, 30, "4269"})
	if !unitCodes[line.Unit] {
		at.refuse("/unit", fault.Invalid, "Give a code of catalog 03, such as NIU (unit), ZZ (service), KGM (kilogram), LTR (litre), MTR (metre) or BX (box) (SUNAT 2936).")
	}
	if !line.Affectation.Known() {
		at.refuse("/affectation", fault.Invalid, "Give a code of catalog 07: 10 taxed, 17 rice, 20 exempt, 30 unaffected, 40 export, or 11 to 16, 21 or 31 to 37 for a gift (SUNAT 2040).")
	}
	switch {
	case line.SunatCode == mortgageCode:
		at.refuse("/sunat_code", fault.NotAllowed, "A mortgage needs particulars of the loan that this server does not take (SUNAT 3150).")
	case line.SunatCode != "" && !isProductCode(line.SunatCode):
		at.refuse("/sunat_code", fault.Invalid, "Give the product's 8 digits in the UNSPSC, or leave it out. Your own code goes in code (SUNAT 3496).")
	}
	counted := at.positive("/quantity", line.Quantity, "the quantity", "2024, 2025")
	if counted && line.PlasticBag {
		at.bags(*line.Quantity)
	}
	at.adjustment("/discount", line.Discount)
	if line.ISC != nil {
		line.ISC.check(at, line.Affectation)
	}
}

// isProductCode knows the UNSPSC's segments, 10 to 95, and SUNAT's two codes for "none".
func isProductCode(code string) bool {
	return hasDigits(code, 8) && (code >= "10" && code < "96" || code == "00000000" || code == "99999999")
}

func (s spot) bags(quantity decimal.Decimal) {
	if !quantity.IsInteger() || quantity.Cmp(decimal.Int(maxBags)) > 0 {
		s.refuse("/quantity", fault.OutOfRange, "Count plastic bags one by one, at most %d on a line (SUNAT 2892, 3236).", maxBags)
	}
}

// price checks a line's price, and returns the field that holds it or "" if that is unclear.
func (c *checker) price(line *SaleLine, at spot) string {
	switch {
	case line.UnitPrice == nil && line.UnitValue == nil:
		at.refuse("/unit_price", fault.Required, "Give unit_price (taxes included) or unit_value (taxes excluded).")
		return ""
	case line.UnitPrice != nil && line.UnitValue != nil:
		at.refuse("/unit_value", fault.Invalid, "Give unit_price (taxes included) or unit_value (taxes excluded), not both.")
		return ""
	}
	price, field := line.price()
	switch {
	case price.Sign() > 0:
	case price.Sign() < 0:
		at.refuse(field, fault.OutOfRange, "A price cannot be negative. Use discount, or a credit note (SUNAT 2369).")
	case line.Affectation.Free():
		at.refuse(field, fault.OutOfRange, "Give what the gift is worth; its affectation keeps it from being charged (SUNAT 3105, 3224).")
	case c.sale.Type != CreditNote: // a credit note may correct words alone
		at.refuse(field, fault.OutOfRange, `A line that is paid for needs a price. For a gift, give what it is worth and a free affectation, such as "15" (SUNAT 3105).`)
	}
	return field
}

func (isc *SaleISC) check(at spot, affectation Affectation) {
	at.forbid("/isc", affectation == Export, "An export bears no ISC; remove it (SUNAT 3107, 3223).")
	at.forbid("/isc", affectation == Rice, "Rice under IVAP bears no ISC; remove it (SUNAT 2650, 3223).")
	if isc.System != iscOnValue && isc.System != iscPerUnit && isc.System != iscOnRetailPrice {
		at.refuse("/isc/system", requiredOr(isc.System == "", fault.Invalid),
			`Give "01" (a rate on the value), "02" (an amount per unit) or "03" (a rate on the retail price) (SUNAT 2041, 2373).`)
		return
	}
	if isc.System == iscPerUnit {
		at.positive("/isc/amount_per_unit", isc.AmountPerUnit, "the ISC on one unit", "3104")
		at.forbid("/isc/rate", isc.Rate != nil, "System 02 takes amount_per_unit, not a rate.")
	} else {
		at.percentage("/isc/rate", isc.Rate, 999, "3102, 3104")
		at.forbid("/isc/amount_per_unit", isc.AmountPerUnit != nil, "Only system 02 takes amount_per_unit.")
	}
	if isc.System == iscOnRetailPrice {
		at.positive("/isc/retail_price", isc.RetailPrice, "the retail price of one unit", "3108")
	} else {
		at.forbid("/isc/retail_price", isc.RetailPrice != nil, "Only system 03 takes retail_price.")
	}
}

// everyLine refuses the lines that the sale itself describes with an affectation that does not fit.
func (c *checker) everyLine(fits func(Affectation) bool, detail string) {
	for i := range c.sale.Lines {
		if affectation := c.sale.Lines[i].Affectation; affectation.Known() && !fits(affectation) {
			c.item("/lines", i).refuse("/affectation", fault.Mismatch, "%s", detail)
		}
	}
}

func only(wanted Affectation) func(Affectation) bool {
	return func(affectation Affectation) bool { return affectation == wanted }
}

func except(unwanted Affectation) func(Affectation) bool {
	return func(affectation Affectation) bool { return affectation != unwanted }
}
