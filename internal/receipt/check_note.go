package receipt

import (
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// note checks what only a credit or debit note has.
func (c *checker) note() {
	s := c.sale
	const invoiceOnly = "Only a factura or a boleta has this; remove it."
	c.forbid("/operation_type", s.OperationType != "", invoiceOnly)
	c.forbid("/country_of_use", s.CountryOfUse != "", invoiceOnly)
	c.forbid("/prepayments", len(s.Prepayments) > 0, invoiceOnly)
	c.forbid("/withholding", s.Withholding, invoiceOnly)
	c.forbid("/perception", s.Perception != nil, invoiceOnly)
	c.requiredText("/reason", s.Reason, textRule{"the reason for the note", 1, 500, "2135, 2136"})
	c.reference()
	c.reasonCode()

	if s.Type == DebitNote {
		c.detraction()
	} else {
		c.forbid("/detraction", s.Detraction != nil, "A credit note has no detraction; remove it.")
	}
	if s.reschedules() {
		c.newTerms()
	} else {
		c.forbid("/installments", len(s.Installments) > 0, "Among notes, only a credit note with reason 13 has installments.")
	}
}

func (c *checker) reference() {
	s := c.sale
	if s.Reference == nil {
		// A daily summary, which alone can cancel a note in a B series, has no line without a reference.
		penalty := s.Type == DebitNote && s.ReasonCode == penaltyReason
		if !penalty || c.inBoletaFamily() || c.buyerIDType() != RUC {
			c.refuse("/reference", fault.Required, "Name the document that the note modifies. Only a penalty charged to a RUC in an F series needs none (SUNAT 2524).")
		}
		return
	}
	rule := linkRule{"2116, 2117, 2399", "2119, 2120, 2121"}
	if s.Type == DebitNote {
		rule = linkRule{"2204, 2205, 2400", "2207, 2208, 2209"}
	}
	at := c.object("/reference")
	if at.link(s.Reference.Link, c.setting.Original, rule) {
		if s.Reference.IssueDate == "" {
			at.refuse("/issue_date", fault.Required, "This document was not issued here, so give its date, which sets the tax rate.")
		}
		if s.Reference.Type == Factura && s.Customer == nil {
			c.refuse("/customer", fault.Required, "The factura was not issued here, so give its buyer (SUNAT 2679).")
		}
	}
	if c.original != nil {
		c.agreesWithOriginal()
	}
	reason := s.reportedReason(c.original)
	miscellaneous := s.Type == CreditNote && reason == otherCreditReason || s.Type == DebitNote && reason == otherDebitReason
	if date := c.originalDate(); c.issued < date && !miscellaneous {
		c.refuse("/issue_date", fault.OutOfRange, "A note cannot be dated before its original, which is of %s (SUNAT 2885).", date)
	}
}

func (c *checker) originalDate() Date {
	switch {
	case c.original != nil:
		return c.original.IssueDate
	case c.sale.Reference != nil:
		return c.sale.Reference.IssueDate
	default:
		return ""
	}
}

// agreesWithOriginal refuses what the caller repeats from the original and gets wrong.
func (c *checker) agreesWithOriginal() {
	s, original := c.sale, c.original
	if s.Currency != "" && s.Currency != original.Currency {
		c.refuse("/currency", fault.Mismatch, "The original is in %s; leave the currency out (SUNAT 3209, 4368).", original.Currency)
	}
	if date := s.Reference.IssueDate; date != "" && date != original.IssueDate {
		c.refuse("/reference/issue_date", fault.Mismatch, "%s is of %s; leave the date out.", original.Label(), original.IssueDate)
	}
	if !s.Customer.identified() || !original.Customer.identified() {
		return
	}
	const sameBuyer = "A note goes to its original's buyer, even when that was the wrong one; leave the customer out."
	switch given, buyer := s.Customer, original.Customer; {
	case given.IDNumber != "" && given.IDNumber != buyer.IDNumber:
		c.refuse("/customer/id_number", fault.Mismatch, sameBuyer)
	case given.IDType != "" && given.IDType != buyer.IDType:
		c.refuse("/customer/id_type", fault.Mismatch, sameBuyer)
	}
}

func (c *checker) reasonCode() {
	s := c.sale
	code, credit := s.ReasonCode, s.Type == CreditNote
	if reasons := s.Type.Reasons(); !reasons.has(code) {
		choices := make([]string, len(reasons))
		for i, reason := range reasons {
			choices[i] = reason.Code + " " + reason.Name
		}
		c.refuse("/reason_code", requiredOr(code == "", fault.Invalid), "Give one of: %s (SUNAT 2128, 2172).", strings.Join(choices, "; "))
		return
	}
	switch {
	case code == exportReason:
		c.reasonNeeds(Export, `Reason 11 adjusts an export, so every line has affectation "40" (SUNAT 2642).`)
	case code == riceReason:
		c.reasonNeeds(Rice, `Reason 12 adjusts rice under IVAP, so every line has affectation "17" (SUNAT 2644).`)
	case code == penaltyReason && !credit:
		c.everyLine(only(Unaffected), `A penalty bears no IGV: give affectation "30" (SUNAT 3507).`)
	default:
		c.riceAlone()
	}
	if credit {
		c.creditsSomething()
	}
}

// reasonNeeds refuses the lines, described or the original's, that lack the affectation which the reason adjusts.
func (c *checker) reasonNeeds(affectation Affectation, detail string) {
	c.everyLine(only(affectation), detail)
	if c.original != nil && slices.ContainsFunc(c.sale.Lines, SaleLine.isPart) && c.original.Lines[0].Affectation != affectation {
		c.refuse("/reason_code", fault.Mismatch, "%s Those of %s do not; give another reason.", detail, c.original.Label())
	}
}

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
