package receipt

import (
	"cmp"
	"slices"
	"time"

	"github.com/unavez/unavez/internal/decimal"
)

// describe fills in all of the document that is not an amount or its series.
func (c *computation) describe() {
	s, now := c.sale, c.setting.Now
	d := &Document{
		Name:           Name{Type: s.Type},
		IssueDate:      cmp.Or(s.IssueDate, DateOf(now)),
		IssueTime:      now.In(Lima).Format(time.TimeOnly),
		DueDate:        s.DueDate,
		Currency:       cmp.Or(s.Currency, Soles),
		ExchangeRate:   orZero(s.ExchangeRate),
		Issuer:         c.setting.Issuer,
		Customer:       s.Customer,
		Installments:   s.Installments,
		PurchaseOrder:  s.PurchaseOrder,
		DispatchGuides: s.DispatchGuides,
		CountryOfUse:   s.CountryOfUse,
		Legends:        slices.Clip(s.Legends),
		Note:           s.Note,
		Reason:         s.Reason,
	}
	c.document, c.ratesDay = d, d.IssueDate
	if s.Type.IsNote() {
		c.describeNote()
	} else {
		d.OperationType = s.operationType()
	}
	if d.Currency == Soles {
		d.ExchangeRate = decimal.Decimal{} // Tills send the day's rate with every sale.
	}
}

// describeNote takes from the original what a note shares with it.
func (c *computation) describeNote() {
	d := c.document
	d.ReasonCode = c.sale.reportedReason(c.original)
	if c.sale.Reference == nil {
		return
	}
	reference := *c.sale.Reference
	d.Reference = &reference
	if c.original != nil {
		reference = Reference{c.setting.Original.link(), c.original.IssueDate}
		d.Currency = c.original.Currency
		d.ExchangeRate = cmp.Or(d.ExchangeRate, c.original.ExchangeRate)
		d.Customer = noteCustomer(c.original.Customer, d.Customer)
	}
	c.ratesDay = cmp.Or(reference.IssueDate, d.IssueDate)
}

// noteCustomer is the original's buyer, with whatever else the note says of them.
func noteCustomer(original, given *Customer) *Customer {
	if original == nil || given == nil {
		return cmp.Or(original, given)
	}
	return &Customer{
		IDType:   cmp.Or(original.IDType, given.IDType),
		IDNumber: cmp.Or(original.IDNumber, given.IDNumber),
		Name:     cmp.Or(given.Name, original.Name),
		Address:  cmp.Or(given.Address, original.Address),
		Email:    cmp.Or(given.Email, original.Email),
	}
}

// operationType returns the code of catalog 51, derived unless given.
func (s *Sale) operationType() string {
	exports := len(s.Lines) > 0 && s.Lines[0].Affectation == Export
	switch {
	case s.OperationType != "":
		return s.OperationType
	case exports && s.CountryOfUse != "":
		return "0201"
	case exports:
		return "0200"
	case s.Detraction != nil:
		return "1001"
	case s.Perception != nil:
		return "2001"
	}
	return "0101"
}
