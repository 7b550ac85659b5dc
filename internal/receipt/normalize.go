package receipt

import (
	"cmp"
	"strings"
)

// Normalize mends what can be mended without guessing, and fills in defaults.
// It leaves ExternalID as it came, so that a search for the same text finds it.
func (s *Sale) Normalize() {
	s.Type = tidyLower(s.Type)
	s.Series = tidyUpper(s.Series)
	s.Currency = tidyUpper(s.Currency)
	if s.Currency == "" && s.Reference == nil {
		s.Currency = Soles
	}
	s.OperationType = tidyDigits(s.OperationType, 4)
	s.PurchaseOrder = tidyID(s.PurchaseOrder)
	s.CountryOfUse = tidyUpper(s.CountryOfUse)
	s.Note = tidyLine(s.Note)
	s.ReasonCode = tidyDigits(s.ReasonCode, 2)
	s.Reason = tidyLine(s.Reason)

	if s.Customer != nil {
		if s.Customer.normalize(); *s.Customer == (Customer{}) {
			s.Customer = nil
		}
	}
	if s.Detraction != nil {
		s.Detraction.Code = tidyDigits(s.Detraction.Code, 3)
		s.Detraction.Account = tidyLine(s.Detraction.Account)
	}
	if s.Perception != nil {
		s.Perception.Code = tidyLine(s.Perception.Code)
	}
	normalizeEach(s.Lines, (*SaleLine).normalize)
	normalizeEach(s.DispatchGuides, (*DispatchGuide).normalize)
	normalizeEach(s.Legends, (*Legend).normalize)
	s.NormalizeLinks()
}

// NormalizeLinks is the part of Normalize that must come before Compute, so that
// the documents which the sale points at can be looked up for its Setting.
func (s *Sale) NormalizeLinks() {
	if s.Reference != nil {
		s.Reference.normalize()
	}
	normalizeEach(s.Prepayments, (*SalePrepayment).normalize)
}

func normalizeEach[Item any](items []Item, normalize func(*Item)) {
	for i := range items {
		normalize(&items[i])
	}
}

func (c *Customer) normalize() {
	c.IDType = tidyLower(c.IDType)
	c.IDNumber = tidyID(c.IDNumber)
	c.Name = tidyLine(c.Name)
	c.Address = tidyLine(c.Address)
	c.Email = tidyLine(c.Email)
}

// IDNumber returns a buyer's number as documents hold it, so that a search for it as it was typed finds them.
func IDNumber(typed string) string { return tidyID(typed) }

func (l *SaleLine) normalize() {
	l.Description = tidyParagraph(l.Description)
	l.Unit = tidyUpper(l.Unit)
	l.Code = tidyLine(l.Code)
	l.SunatCode = tidyLine(l.SunatCode)
	l.Affectation = Affectation(tidyLine(string(l.Affectation)))
	if l.ISC != nil {
		l.ISC.System = tidyDigits(l.ISC.System, 2)
	}
	if !l.isPart() { // a part of the original's line has that line's unit and affectation
		l.Unit = cmp.Or(l.Unit, "NIU")
		l.Affectation = cmp.Or(l.Affectation, Taxed)
	}
}

// normalize tells the type by the series, unless the type is given.
func (l *Link) normalize() {
	l.Type = tidyLower(l.Type)
	l.Series = tidyUpper(l.Series)
	switch {
	case l.Type != "" || l.DocumentID != "":
	case strings.HasPrefix(l.Series, "F"), l.Series == "E001":
		l.Type = Factura
	case strings.HasPrefix(l.Series, "B"), l.Series == "EB01":
		l.Type = Boleta
	}
}

// normalize tells a carrier's guide (31) from a sender's (09) by its series, unless the type is given.
func (g *DispatchGuide) normalize() {
	g.Series = tidyUpper(g.Series)
	g.Type = tidyDigits(g.Type, 2)
	switch {
	case g.Type != "":
	case strings.HasPrefix(g.Series, "V"), g.Series == "EG03", g.Series == "EG04":
		g.Type = "31"
	default:
		g.Type = "09"
	}
}

func (l *Legend) normalize() {
	l.Code = tidyLine(l.Code)
	l.Text = tidyLine(l.Text)
	if l.Text == "" && Legends.has(l.Code) && l.Code != "2012" { // 2012 is free text
		l.Text = Legends.Name(l.Code)
	}
}

func (a *Address) normalize() {
	a.Street = tidyLine(a.Street)
	a.Ubigeo = tidyLine(a.Ubigeo)
	a.District = tidyLine(a.District)
	a.Province = tidyLine(a.Province)
	a.Department = tidyLine(a.Department)
}
