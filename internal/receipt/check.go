package receipt

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/unavez/unavez/internal/fault"
)

// maxItems bounds lines and installments, which SUNAT numbers with three digits.
const maxItems = 999

// checker holds a normalised sale against the rules that need no arithmetic.
type checker struct {
	spot
	sale    *Sale
	setting *Setting
	today   Date
	issued  Date
	// original is the document of ours that a note modifies, or nil.
	original *Document
}

// check records every problem that shows before the amounts are computed.
func (s *Sale) check(setting *Setting, p *fault.Problems) {
	c := checker{spot: spot{problems: p}, sale: s, setting: setting, today: DateOf(setting.Now), original: setting.originalOf(s)}
	c.issued = cmp.Or(s.IssueDate, c.today)

	c.documentType(s.Type)
	c.externalID()
	c.dates()
	c.currency()
	c.customer()
	c.lines()
	c.adjustment("/discount", s.Discount)
	c.adjustment("/service_charge", s.ServiceCharge)
	c.cashRounding()
	c.remarks()
	switch s.Type {
	case Factura, Boleta:
		c.invoice()
	case CreditNote, DebitNote:
		c.note()
	}
}

func (c *checker) externalID() {
	id := c.sale.ExternalID
	switch {
	case id == nil:
	case tidyLine(*id) == "":
		c.refuse("/external_id", fault.Invalid, "A blank external_id names no sale. Give 1 to 64 characters, or leave it out.")
	case strings.ContainsFunc(*id, unicode.IsControl):
		c.refuse("/external_id", fault.Invalid, "Remove the line breaks and other control characters.")
	default:
		c.optionalText("/external_id", *id, textRule{"your name for the sale", 1, 64, ""})
	}
}

func (c *checker) dates() {
	if c.issued != c.today {
		c.issueDate()
	}
	if c.sale.DueDate != "" && c.sale.DueDate < "1900" {
		c.refuse("/due_date", fault.OutOfRange, "The year is wrong. Leave due_date out if there is none.")
	}
}

func (c *checker) issueDate() {
	days, sunat := daysToSend(c.inBoletaFamily(), c.setting.BySummary)
	earliest, latest := c.today.AddDays(-days), c.today.AddDays(daysAhead)
	if c.issued > latest {
		sunat = "2329"
	}
	if c.issued < earliest || c.issued > latest {
		c.refuse("/issue_date", fault.OutOfRange, "Give a date from %s to %s, or leave it out for today, which is %s in Lima (SUNAT %s).",
			earliest, latest, c.today, sunat)
	}
}

// inBoletaFamily reports whether the sale is a boleta or a note on one.
func (c *checker) inBoletaFamily() bool {
	switch s := c.sale; {
	case !s.Type.IsNote():
		return s.Type == Boleta
	case c.original != nil:
		return c.original.InBoletaFamily()
	case s.Reference != nil:
		return s.Reference.Type == Boleta
	default:
		return strings.HasPrefix(s.Series, "B")
	}
}

func (c *checker) currency() {
	if code := c.sale.Currency; code != "" && !currencyCodes[code] {
		c.refuse("/currency", fault.Invalid, `Give an ISO 4217 code, such as "PEN" or "USD" (SUNAT 3088).`)
	}
	if c.sale.ExchangeRate != nil {
		c.positive("/exchange_rate", c.sale.ExchangeRate, "the soles paid for one unit of the currency", "")
	}
}

func (c *checker) cashRounding() {
	if c.sale.Rounding < -mostRounding || c.sale.Rounding > mostRounding {
		c.refuse("/rounding", fault.OutOfRange, "Keep cash rounding between -1.00 and 1.00; more is a discount or a charge (SUNAT 3303).")
	}
}
