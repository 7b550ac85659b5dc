package receipt

import (
	"slices"

	"github.com/unavez/unavez/internal/fault"
)

// remarks checks what a document says beside its amounts.
func (c *checker) remarks() {
	s := c.sale
	c.optionalText("/note", s.Note, textRule{"the note", 1, 200, "3006"})
	c.optionalText("/purchase_order", s.PurchaseOrder, textRule{"the order's number", 1, 20, "4233"})
	for i, guide := range s.DispatchGuides {
		at := c.item("/dispatch_guides", i)
		guide.check(at)
		if slices.Contains(s.DispatchGuides[:i], guide) {
			at.refuse("", fault.Invalid, "List each guide once (SUNAT 2364).")
		}
	}
	for i, legend := range s.Legends {
		at := c.item("/legends", i)
		switch {
		case !Legends.has(legend.Code):
			at.refuse("/code", requiredOr(legend.Code == "", fault.Invalid), "Give a code of catalog 52: 1002 or 2000 to 2012. Free text goes in note (SUNAT 3027).")
		case legend.Code == "1000":
			at.refuse("/code", fault.NotAllowed, "Leave out legend 1000: the server writes the amount in words (SUNAT 3014).")
		case slices.ContainsFunc(s.Legends[:i], func(other Legend) bool { return other.Code == legend.Code }):
			at.refuse("/code", fault.Invalid, "List each legend once (SUNAT 3014).")
		default:
			at.requiredText("/text", legend.Text, textRule{"the legend's text", 1, 200, "3006"})
		}
	}
}

func (g DispatchGuide) check(at spot) {
	if g.Type != "09" && g.Type != "31" {
		at.refuse("/type", fault.Invalid, `Give "09" for the sender's guide or "31" for the carrier's (SUNAT 4005).`)
	}
	if !isGuideSeries(g.Series) {
		at.refuse("/series", requiredOr(g.Series == "", fault.Invalid), "Give a guide's series, such as T001, V001, EG07 or 0001 (SUNAT 4006).")
	}
	at.number(g.Number, "4006")
}

func isGuideSeries(series string) bool {
	switch series {
	case "EG01", "EG02", "EG03", "EG04", "EG07": // issued on SUNAT's own site
		return true
	}
	return isSeries(series, "TV") || hasDigits(series, 4) || isSeries(series, "G") && allDigits(series[1:])
}
