package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// creditsSomething refuses a credit note without lines unless its reason says what it credits.
func (c *checker) creditsSomething() {
	s := c.sale
	if s.creditsParts() || s.reschedules() {
		const shared = "This note takes its amounts from the original. To set them yourself, give every line a description and a price."
		c.forbid("/discount", s.Discount.of(decimal.MaxMoney) != 0, shared)
		c.forbid("/service_charge", s.ServiceCharge.of(decimal.MaxMoney) != 0, shared)
		c.forbid("/rounding", s.Rounding != 0, shared)
	}
	switch {
	case s.reschedules():
		c.forbid("/lines", len(s.Lines) > 0, "Reason 13 changes the terms of payment and credits nothing; leave the lines out (SUNAT 3315).")
	case len(s.Lines) > 0:
	case s.ReasonCode == riceReason && c.original != nil && c.original.SellsRice(): // what 01 becomes on such a note
	case !slices.Contains(annulmentReasons, s.ReasonCode):
		c.refuse("/lines", fault.Required, "Say what is credited, as {line, quantity} or as whole lines. Only reasons 01, 02 and 06 credit everything without lines.")
	case c.referenceIsElsewhere():
		c.refuse("/lines", fault.Required, "The original was not issued here, so give the lines to credit.")
	}
}

func (c *checker) referenceIsElsewhere() bool {
	reference := c.sale.Reference
	return c.original == nil && reference != nil && reference.DocumentID == "" && reference.Link != Link{}
}

// newTerms checks a credit note that changes a credit factura's installments.
func (c *checker) newTerms() {
	switch {
	case c.inBoletaFamily():
		c.refuse("/reason_code", fault.NotAllowed, "Reason 13 is for a factura on credit, not a boleta (SUNAT 3259).")
	case c.original != nil && len(c.original.Installments) == 0:
		c.refuse("/reason_code", fault.NotAllowed, "Reason 13 is for a factura on credit, and %s has no installments (SUNAT 3260).", c.original.Label())
	case c.original != nil && c.sale.installmentsSum() > c.original.Totals.Payable:
		c.refuse("/installments", fault.OutOfRange, "The installments add up to %s, more than the %s of %s (SUNAT 3320).",
			c.sale.installmentsSum(), c.original.Totals.Payable, c.original.Label())
	}
	if len(c.sale.Installments) == 0 {
		c.refuse("/installments", fault.Required, "Give the new installments (SUNAT 3257).")
	}
	c.installments(c.originalDate(), "3321")
}

// creditedLine checks a line that credits part of the original's.
func (c *checker) creditedLine(line *SaleLine, at spot) {
	switch number := *line.Line; {
	case c.sale.Type != CreditNote:
		at.refuse("/line", fault.NotAllowed, "Only a credit note points at its original's lines; give description, quantity and a price.")
		return
	case c.referenceIsElsewhere():
		at.refuse("/line", fault.NotAllowed, "The original was not issued here, so give the line's description, quantity and price.")
		return
	case c.original == nil:
	case number < 1 || number > len(c.original.Lines):
		at.refuse("/line", fault.OutOfRange, "Give a line of the original, from 1 to %d.", len(c.original.Lines))
	case c.original.Lines[number-1].ICBPER > 0 && line.Quantity != nil:
		at.bags(*line.Quantity)
	}
	if line.Quantity != nil { // without one, all that is left of the line is credited
		at.positive("/quantity", line.Quantity, "the quantity to credit", "2139")
	}

	const inherited = "This comes from the original's line. Give only line and quantity, or leave line out and describe what is credited."
	at.forbid("/description", line.Description != "", inherited)
	at.forbid("/unit", line.Unit != "", inherited)
	at.forbid("/code", line.Code != "", inherited)
	at.forbid("/sunat_code", line.SunatCode != "", inherited)
	at.forbid("/affectation", line.Affectation != "", inherited)
	at.forbid("/unit_price", line.UnitPrice != nil, inherited)
	at.forbid("/unit_value", line.UnitValue != nil, inherited)
	at.forbid("/discount", line.Discount != nil, inherited)
	at.forbid("/plastic_bag", line.PlasticBag, inherited)
	at.forbid("/isc", line.ISC != nil, inherited)
}
