package receipt

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// exceed records the first way in which a credit note does not fit in its original.
func (c *computation) exceed(format string, args ...any) {
	if c.exceeds == nil {
		c.exceeds = fault.New(fault.CreditExceedsOriginal, format, args...)
	}
}

// capCredit holds the live credit notes together to the original's total. Those
// under any reason but 10, which SUNAT exempts, are also held to each of its
// bases and taxes, so that no more tax is given back than was charged.
func (c *computation) capCredit() {
	d, original := c.document, c.original
	payable, whole := original.Totals.Payable, original.cappedAmounts()
	left := whole
	for _, earlier := range c.setting.Original.Dependents {
		if earlier.Type != CreditNote {
			continue
		}
		payable -= earlier.Totals.Payable
		if earlier.ReasonCode != otherCreditReason {
			for i, credited := range earlier.cappedAmounts() {
				left[i].amount = max(0, left[i].amount-credited.amount)
			}
		}
	}
	if d.Totals.Payable > payable {
		c.exceed("This note comes to %s, but only %s of the %s in %s is left to credit (SUNAT 3286). Lower the note.",
			d.Totals.Payable, payable, original.Totals.Payable, original.Label())
	}
	if d.ReasonCode == otherCreditReason {
		return
	}
	for i, note := range d.cappedAmounts() {
		if note.amount > left[i].amount+tolerance {
			c.exceed("This note's %s is %s, but only %s of the %s in %s is left to credit (SUNAT 3503). Lower the note, or give its lines the original's affectation and ISC.",
				note.name, note.amount, left[i].amount, whole[i].amount, original.Label())
		}
	}
}

type namedAmount struct {
	name   string
	amount decimal.Money
}

// cappedAmounts returns the totals that SUNAT compares between a credit note and its original.
func (d *Document) cappedAmounts() [9]namedAmount {
	t := &d.Totals
	taxed, rice := t.Taxed, decimal.Money(0)
	if d.SellsRice() {
		taxed, rice = rice, taxed
	}
	return [...]namedAmount{
		{"value under IGV", taxed}, {"value under IVAP", rice}, {"exempt value", t.Exempt}, {"unaffected value", t.Unaffected},
		{"export value", t.Export}, {"free value", t.Free}, {"IGV on free lines", t.FreeIGV}, {"IGV", t.IGV}, {"IVAP", t.IVAP},
	}
}
