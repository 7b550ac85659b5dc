package receipttest

import (
	"pgregory.net/rapid"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// Carts generates facturas and boletas of 1 to 999 lines that mix every feature.
// A company under the general regime can issue each on any day, and its JSON is
// a request. Carts().Example(seed) gives one outside a property test.
func Carts() *rapid.Generator[*receipt.Sale] {
	return rapid.Custom(func(t *rapid.T) *receipt.Sale {
		c := cart{dice: dice{t}, sale: &receipt.Sale{}}
		c.heading()
		c.sale.Lines = make([]receipt.SaleLine, c.between(1, pick[int64](c.dice, 5, 5, 5, 5, 40, 40, 999)))
		if c.oneIn(60) {
			c.sale.Lines = make([]receipt.SaleLine, 999)
		}
		for i := range c.sale.Lines {
			c.line(&c.sale.Lines[i])
		}
		c.adjustments()
		c.payment()
		return c.sale
	})
}

type cart struct {
	dice
	sale *receipt.Sale
	// affectations are those that its lines choose from.
	affectations []receipt.Affectation
	taxIncluded  bool
}

var mixedAffectations = []receipt.Affectation{
	"10", "10", "10", "10", "10", "10", "10", "10", "10", "10", "10", "10", "20", "20", "20", "30", "30", "11", "15", "21", "31", "37",
}

func (c *cart) heading() {
	s := c.sale
	s.Type, c.taxIncluded = pick(c.dice, receipt.Factura, receipt.Boleta), c.oneIn(2)
	s.Customer = &receipt.Customer{IDType: receipt.RUC, IDNumber: "20000000001", Name: `PEÑA & O'HARA <SUR> S.A.C.`, Address: "Jr. Unión 456"}
	if s.Type == receipt.Boleta {
		s.Customer = &receipt.Customer{IDType: receipt.DNI, IDNumber: "00000001", Name: "CLIENTE DE PRUEBA"}
	}
	c.affectations = pick(c.dice, mixedAffectations, mixedAffectations, mixedAffectations, mixedAffectations, mixedAffectations,
		[]receipt.Affectation{receipt.Taxed}, []receipt.Affectation{receipt.Rice}, []receipt.Affectation{receipt.Export})
	if c.exports() {
		s.Customer = &receipt.Customer{IDType: receipt.Foreign, IDNumber: "X-0001", Name: "EXAMPLE TRADING LLC"}
		s.CountryOfUse = pick(c.dice, "", "CL")
	}
	if c.oneIn(4) {
		s.Currency, s.ExchangeRate = pick(c.dice, "USD", "EUR"), c.number(3_000, 4_500, 1000)
	}
	if c.oneIn(6) {
		s.PurchaseOrder, s.Note = "OC-77", `Entregar en "puerta 2"`
		s.DispatchGuides = []receipt.DispatchGuide{{Series: "T001", Number: 12}}
	}
}

func (c *cart) exports() bool { return c.affectations[0] == receipt.Export }

// line makes one worth at least 2.00, so that no discount leaves it worthless.
func (c *cart) line(l *receipt.SaleLine) {
	l.Description = pick(c.dice, "Artículo", "Té", "Tubo 1/2\" ]]> <b>año</b>\nsegunda línea 🙂")
	l.Affectation = pick(c.dice, c.affectations...)
	l.Quantity = c.number(1, 24, 1)
	if c.oneIn(4) {
		l.Quantity, l.Unit = c.number(500, 90_000, 1000), "KGM"
	}
	price := c.number(4_00, 300_00, 100)
	if c.oneIn(5) {
		price = c.number(4_000_000, 50_000_000, 999_999)
	}
	if c.taxIncluded {
		l.UnitPrice = price
	} else {
		l.UnitValue = price
	}
	if c.oneIn(5) {
		l.Discount = c.adjustment(l.Quantity.Times(*price) / 2)
	}
	if c.oneIn(8) {
		l.Code, l.SunatCode = "P-001", "50202201"
	}
	l.PlasticBag = l.Unit == "" && !c.exports() && c.oneIn(12)
	if l.Affectation != receipt.Rice && !c.exports() && c.oneIn(8) {
		l.ISC = pick(c.dice,
			&receipt.SaleISC{System: "01", Rate: c.number(1, 500, 10)},
			&receipt.SaleISC{System: "02", AmountPerUnit: c.number(1, 300, 1000)},
			&receipt.SaleISC{System: "03", Rate: c.number(1, 60, 10), RetailPrice: price})
	}
}

// adjustment returns a percentage up to a half, or an amount up to most.
func (c *cart) adjustment(most decimal.Money) *receipt.Adjustment {
	if c.oneIn(2) {
		return &receipt.Adjustment{Percent: c.number(1, 500, 10)}
	}
	return &receipt.Adjustment{Amount: new(c.money(1, most))}
}

// totals computes the sale so far. A sale that is refused has none, and fails whoever issues it.
func (c *cart) totals() receipt.Totals {
	d, err := receipt.Compute(c.sale, Setting())
	if err != nil {
		return receipt.Totals{}
	}
	return d.Totals
}

func (c *cart) adjustments() {
	s := c.sale
	if t := c.totals(); t.Value() == 0 {
		return
	} else if c.oneIn(3) {
		s.Discount = c.adjustment(t.Value() / 3)
	}
	if c.oneIn(4) {
		s.ServiceCharge = c.adjustment(50_00)
	}
	if c.oneIn(4) {
		t, count := c.totals(), c.between(1, 3)
		for i := range count {
			link := receipt.Link{Type: s.Type, Series: pick(c.dice, "0009", "0010"), Number: i + 1}
			s.Prepayments = append(s.Prepayments, receipt.SalePrepayment{Link: link, Amount: new(c.money(1, t.Value()/decimal.Money(2*count)))})
		}
		if t.ISC == 0 && c.oneIn(4) {
			s.Prepayments = s.Prepayments[:1]
			s.Prepayments[0].Amount = new(t.Value() + t.IGV + t.IVAP)
		}
	}
	if c.oneIn(4) {
		s.Rounding = -(c.totals().Payable % 10)
	} else if c.oneIn(8) {
		s.Rounding = c.money(1, 1_00)
	}
}

func (c *cart) payment() {
	s := c.sale
	if c.totals().Payable < 10_00 || c.exports() {
		return
	}
	switch c.between(1, 10) {
	case 1:
		s.Detraction = &receipt.SaleDetraction{Code: "037", Percent: c.number(4, 12, 1), Account: "00-000-000000"}
	case 2:
		s.Withholding = s.Type == receipt.Factura
	case 3:
		s.Perception = &receipt.SalePerception{Code: pick(c.dice, "51", "52", "53")}
		return
	}
	if pending := c.totals().NetPending; c.oneIn(3) {
		first := c.money(1, pending-1)
		s.DueDate = "2099-02-28"
		s.Installments = []receipt.Installment{{DueDate: "2099-01-31", Amount: first}, {DueDate: s.DueDate, Amount: pending - first}}
	}
}
