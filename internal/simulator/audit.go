package simulator

import "github.com/unavez/unavez/internal/decimal"

var (
	zero    = decimal.Decimal{}
	one     = decimal.Int(1)
	hundred = decimal.Int(100)
)

// rule is a sum that must hold. Most reject a factura and only observe a boleta.
type rule struct {
	onFactura, onBoleta string
	subject             string
}

// audit applies SUNAT's sums to one file.
type audit struct {
	*verdict
	// lenient is true for boletas and the notes on them.
	lenient bool
	// line is counted from 1, and is 0 while totals are checked.
	line int
}

// near allows the one unit of currency that SUNAT does.
func (a audit) near(r rule, stated, computed decimal.Decimal) { a.within(one, r, stated, computed) }

func (a audit) exact(r rule, stated, computed decimal.Decimal) { a.within(zero, r, stated, computed) }

func (a audit) within(tolerance decimal.Decimal, r rule, stated, computed decimal.Decimal) {
	if isWithin(tolerance, stated, computed) {
		return
	}
	code := r.onFactura
	if a.lenient {
		code = r.onBoleta
	}
	a.add(found(code, "%s: dice %s y se calculó %s", r.subject, stated.Fixed(2), computed.Money()).on(a.line))
}

// forbid records a finding if a condition holds.
func (a audit) forbid(broken bool, code, message string) {
	if broken {
		a.add((&finding{code, message}).on(a.line))
	}
}

func isWithin(tolerance, a, b decimal.Decimal) bool {
	return a.Sub(b).Cmp(tolerance) <= 0 && b.Sub(a).Cmp(tolerance) <= 0
}

func sum(numbers ...decimal.Decimal) (total decimal.Decimal) {
	for _, number := range numbers {
		total = total.Add(number)
	}
	return total
}

func percentOf(base, percent decimal.Decimal) decimal.Decimal { return base.MulDiv(percent, hundred) }
