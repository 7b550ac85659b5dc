package receipt

import "slices"

// The reasons that have rules of their own.
const (
	otherDebitReason  = "03"
	otherCreditReason = "10"
	exportReason      = "11"
	riceReason        = "12"
	rescheduleReason  = "13" // on a credit note
	penaltyReason     = "13" // on a debit note
)

// annulmentReasons are those under which a credit note without lines credits its whole original.
var annulmentReasons = []string{"01", "02", "06"}

// reschedules reports whether the sale is a credit note that only changes installments.
func (s *Sale) reschedules() bool { return s.Type == CreditNote && s.ReasonCode == rescheduleReason }

// creditsParts reports whether the sale credits all of its original's lines or parts of some.
func (s *Sale) creditsParts() bool {
	return s.Type == CreditNote && !s.reschedules() && (len(s.Lines) == 0 || slices.ContainsFunc(s.Lines, SaleLine.isPart))
}

// isPart tells a part of the original's line from a line with a description and a price of its own.
func (l SaleLine) isPart() bool { return l.Line != nil }

// reportedReason returns the reason under which a note is issued: SUNAT takes only one with IVAP (3230).
func (s *Sale) reportedReason(original *Document) string {
	if s.hasLine(Rice) || original != nil && s.creditsParts() && original.SellsRice() {
		return riceReason
	}
	return s.ReasonCode
}

// hasLine reports whether a line that the sale itself describes has the affectation.
func (s *Sale) hasLine(affectation Affectation) bool {
	return slices.ContainsFunc(s.Lines, func(l SaleLine) bool { return l.Affectation == affectation })
}
