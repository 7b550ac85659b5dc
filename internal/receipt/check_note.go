package receipt

import (
	"slices"
	"strings"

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
