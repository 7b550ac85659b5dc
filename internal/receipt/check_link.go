package receipt

import (
	"cmp"

	"github.com/unavez/unavez/internal/fault"
)

// linkRule holds SUNAT's codes for a link that is misspelt, or to a document that is missing or void.
type linkRule struct{ shape, state string }

// link checks a pointer to a factura or boleta, given what the company has under it.
// It reports whether the link is to a document issued elsewhere.
func (s spot) link(link Link, ours *Related, rule linkRule) (elsewhere bool) {
	switch {
	case ours != nil:
		s.ownLink(link, ours, rule)
	case link.DocumentID != "":
		s.refuse("/document_id", fault.Invalid, "This company has no such document in this environment. For one issued elsewhere, give type, series and number (SUNAT %s).", rule.state)
	case link == Link{}:
		s.refuse("/document_id", fault.Required, "Give document_id, or type, series and number.")
	default:
		s.foreignLink(link, rule)
		return true
	}
	return false
}

func (s spot) ownLink(link Link, ours *Related, rule linkRule) {
	field, name := "/document_id", ours.Document.Name
	if link.DocumentID == "" {
		field = ""
	}
	switch {
	case name != Name{cmp.Or(link.Type, name.Type), cmp.Or(link.Series, name.Series), cmp.Or(link.Number, name.Number)}:
		s.refuse(field, fault.Mismatch, "This is the id of %s %s. Give the id alone, or type, series and number alone.", name.Type, name.Label())
	case name.Type.IsNote():
		s.refuse(field, fault.NotAllowed, "%s is a note; point at a factura or a boleta (SUNAT %s).", name.Label(), rule.shape)
	case ours.Status != Pending && ours.Status != Accepted:
		s.refuse(field, fault.NotAllowed, "%s is %s; point at a document that stands (SUNAT %s).", name.Label(), ours.Status, rule.state)
	}
}

func (s spot) foreignLink(link Link, rule linkRule) {
	if link.Type != Factura && link.Type != Boleta {
		s.refuse("/type", requiredOr(link.Type == "", fault.Invalid), "Give factura or boleta (SUNAT %s).", rule.shape)
	}
	fromPortal := link.Series == "E001" && link.Type != Boleta || link.Series == "EB01" && link.Type != Factura
	if !isSeries(link.Series, link.Type.seriesLetters()) && !fromPortal && (!allDigits(link.Series) || len(link.Series) > 4) {
		s.refuse("/series", requiredOr(link.Series == "", fault.Invalid),
			"Give a series like F001 or E001 for a factura, B001 or EB01 for a boleta, or 0001 for a printed form (SUNAT %s).", rule.shape)
	}
	s.number(link.Number, rule.shape)
}

func (c *checker) prepayments() {
	if len(c.sale.Prepayments) == 0 {
		return
	}
	seen := make(map[Name]bool, len(c.sale.Prepayments))
	for i, prepayment := range c.sale.Prepayments {
		at := c.item("/prepayments", i)
		var ours *Related
		if i < len(c.setting.Advances) {
			ours = c.setting.Advances[i]
		}
		name := prepayment.Name()
		elsewhere := at.link(prepayment.Link, ours, linkRule{"2505, 2521", "3218"})
		if ours != nil {
			name = ours.Document.Name
			if ours.Document.Currency != c.sale.Currency {
				at.refuse("", fault.Mismatch, "%s is in %s; issue the final document in the same currency (SUNAT 2071).", name.Label(), ours.Document.Currency)
			}
		}
		if seen[name] && name.Number != 0 {
			at.refuse("", fault.Invalid, "List each advance once, with the whole amount to deduct (SUNAT 2365).")
		}
		seen[name] = true
		switch {
		case prepayment.Amount == nil && elsewhere:
			at.refuse("/amount", fault.Required, "This advance was not issued here, so give the amount to deduct, taxes included.")
		case prepayment.Amount != nil && *prepayment.Amount <= 0:
			at.refuse("/amount", fault.OutOfRange, "Give an amount of more than zero (SUNAT 2503).")
		}
	}
}
