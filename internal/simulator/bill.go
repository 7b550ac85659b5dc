package simulator

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

// bill is what the checks need of a factura, a boleta or a note. It is read
// from the XML alone, so that a mistake in our tax code cannot hide itself.
type bill struct {
	name             sunat.FileName
	issued           receipt.Date
	currency         string
	operation        string
	buyerType, buyer string

	lines       []billLine
	taxTotal    decimal.Decimal
	taxes       taxes
	adjustments adjustments
	totals      totals
	terms       []paymentTerm

	prepayments decimal.Decimal
	advances    []sunat.FileName
	// originals and reason belong to notes.
	originals []sunat.FileName
	reason    string

	// checked is what the file alone shows to be wrong.
	checked verdict
}

type totals struct{ value, withTaxes, discounts, charges, prepaid, rounding, payable decimal.Decimal }

type billLine struct {
	quantity, value, unitValue decimal.Decimal
	// price includes taxes; reference is the unit value of something free.
	price, reference decimal.Decimal
	taxTotal         decimal.Decimal
	taxes            taxes
	adjustments      adjustments
}

// Tax schemes of catalog 05.
const (
	igv        = "1000"
	ivap       = "1016"
	isc        = "2000"
	bagTax     = "7152"
	export     = "9995"
	free       = "9996"
	exempt     = "9997"
	unaffected = "9998"
	otherTax   = "9999"
)

// affectationSchemes are those of which each line has one.
var affectationSchemes = []string{igv, ivap, export, free, exempt, unaffected}

type tax struct {
	scheme, affectation   string
	base, amount, percent decimal.Decimal
	bags, perBag          decimal.Decimal
	hasPercent            bool
}

type taxes []tax

// of returns the subtotal of a scheme, or a zero one.
func (t taxes) of(scheme string) tax {
	for _, subtotal := range t {
		if subtotal.scheme == scheme {
			return subtotal
		}
	}
	return tax{}
}

// under reports whether something is subject to a scheme.
func (t taxes) under(scheme string) bool { return t.of(scheme).base.Sign() > 0 }

// charged adds up the taxes that the buyer pays.
func (t taxes) charged() decimal.Decimal {
	return sum(t.of(igv).amount, t.of(ivap).amount, t.of(isc).amount, t.of(bagTax).amount, t.of(otherTax).amount)
}

// adjustment is a discount or a charge of catalog 53.
type adjustment struct {
	code                 string
	factor, base, amount decimal.Decimal
}

type adjustments []adjustment

func (a adjustments) of(codes ...string) (total decimal.Decimal) {
	for _, adjustment := range a {
		for _, code := range codes {
			if adjustment.code == code {
				total = total.Add(adjustment.amount)
			}
		}
	}
	return total
}

// paymentTerm is Contado, Credito with the pending amount, or a Cuota.
type paymentTerm struct {
	means  string
	amount decimal.Decimal
	due    receipt.Date
}

func (b *bill) isNote() bool { return b.name.Type == "07" || b.name.Type == "08" }
