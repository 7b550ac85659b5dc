package receipt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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

// exchangeRate returns the soles in one unit of the currency, for a sum that is set in soles.
func (c *computation) exchangeRate(sum string) decimal.Decimal {
	d := c.document
	switch {
	case d.Currency == Soles:
	case d.ExchangeRate.Sign() > 0:
		return d.ExchangeRate
	case c.hasProblemAt("/exchange_rate") || c.hasProblemAt("/currency"):
		c.unsound = true
	default:
		c.refuse("/exchange_rate", fault.Required, "Give the soles that one %s is worth, as in \"3.750\": %s is set in soles.", d.Currency, sum)
	}
	return decimal.Int(1)
}

// orZero reads an optional value.
func orZero[T any](value *T) (result T) {
	if value != nil {
		result = *value
	}
	return result
}
