package receipt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// Compute normalizes a sale, checks it and works out every amount of its
// document, whose Number is left for the caller. It changes nothing in setting.
//
// Its error lists every problem at once. Only a sale with none is refused as
// fault.CompanyNotReady or fault.CreditExceedsOriginal.
func Compute(sale *Sale, setting *Setting) (*Document, error) {
	sale.Normalize()
	c := computation{sale: sale, setting: setting, original: setting.originalOf(sale)}
	sale.check(setting, &c.problems)
	c.noteUnsound()

	c.describe()
	notReady := c.chooseSeries()
	if c.computeAmounts() {
		c.document.check(sale, &c.problems)
	}
	if err := cmp.Or(c.problems.Err(), notReady, c.exceeds); err != nil {
		return nil, err
	}
	return c.document, nil
}

// computation is a sale on its way to being a document.
type computation struct {
	sale     *Sale
	setting  *Setting
	document *Document
	// original is the company's own document that a note modifies.
	original *Document
	// ratesDay is the day whose rates apply.
	ratesDay Date

	problems fault.Problems
	// unsound says that totals would be wrong, and unsoundLines which lines cannot be priced.
	unsound      bool
	unsoundLines map[int]bool
	// exceeds is why a credit note does not fit in what is left of its original.
	exceeds error
}

// The fields of a sale, and of a line, that enter the arithmetic.
var (
	amountFields = []string{"company_id", "type", "currency", "exchange_rate", "discount", "service_charge", "prepayments",
		"detraction", "withholding", "perception", "rounding", "reference", "reason_code"}
	lineAmountFields = []string{"", "line", "quantity", "affectation", "unit_price", "unit_value", "discount", "plastic_bag", "isc"}
)

// noteUnsound finds which amounts the problems so far bear on, so that the
// others are still checked and no problem follows from another.
func (c *computation) noteUnsound() {
	for _, problem := range slices.Concat(c.setting.Unread, c.problems) {
		path := append(strings.Split(problem.Pointer, "/"), "", "", "")[1:]
		if path[0] != "lines" {
			c.unsound = c.unsound || slices.Contains(amountFields, path[0])
		} else if slices.Contains(lineAmountFields, path[2]) {
			c.unsound = true
			if line, err := strconv.Atoi(path[1]); err == nil {
				c.markUnsound(line)
			}
		}
	}
}

func (c *computation) markUnsound(line int) {
	if c.unsoundLines == nil {
		c.unsoundLines = map[int]bool{}
	}
	c.unsoundLines[line] = true
}

// refuse records a problem that leaves the totals unknown.
func (c *computation) refuse(pointer string, code fault.ProblemCode, format string, args ...any) {
	c.unsound = true
	c.problems.Add(pointer, code, format, args...)
}

// refuseLine is refuse for a field of one of the sale's lines.
func (c *computation) refuseLine(line int, field string, format string, args ...any) {
	c.markUnsound(line)
	c.refuse("/lines/"+strconv.Itoa(line)+field, fault.OutOfRange, format, args...)
}

func (c *computation) hasProblemAt(pointer string) bool {
	return slices.ContainsFunc(c.problems, func(problem fault.Problem) bool { return problem.Pointer == pointer })
}

// describe fills in all of the document that is not an amount or its series.
func (c *computation) describe() {
	s, now := c.sale, c.setting.Now
	d := &Document{
		Name:           Name{Type: s.Type},
		IssueDate:      cmp.Or(s.IssueDate, DateOf(now)),
		IssueTime:      now.In(Lima).Format(time.TimeOnly),
		DueDate:        s.DueDate,
		Currency:       cmp.Or(s.Currency, soles),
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
	if d.Currency == soles {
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

func (r *Related) link() Link {
	return Link{r.ID, r.Document.Type, r.Document.Series, r.Document.Number}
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
