package web

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// pricingField is filled when the prices leave taxes out.
const pricingField = "pricing"

// sale reads the form of a factura or a boleta.
func (f *form) sale() receipt.Sale {
	currency := cmp.Or(f.text("/currency"), "PEN")
	sale := receipt.Sale{
		Type: receipt.Type(f.text("/type")), Series: f.text("/series"), IssueDate: f.date("/issue_date"), DueDate: f.date("/due_date"),
		Currency: currency, ExchangeRate: f.price("/exchange_rate", "PEN"), Customer: f.customer(), Lines: f.lines(currency),
		Discount: f.adjustment("/discount", currency), ServiceCharge: f.adjustment("/service_charge", currency),
		Rounding: orZero(f.amount("/rounding", currency)), Installments: f.installments(currency), Prepayments: f.prepayments(currency),
		Withholding: f.checked("/withholding"), PurchaseOrder: f.text("/purchase_order"), CountryOfUse: f.text("/country_of_use"), Note: f.text("/note"),
	}
	if f.Touched("/detraction/code", "/detraction/percent", "/detraction/account") {
		sale.Detraction = &receipt.SaleDetraction{Code: f.text("/detraction/code"), Percent: f.percent("/detraction/percent"), Account: f.text("/detraction/account")}
	}
	if code := f.text("/perception"); code != "" {
		sale.Perception = &receipt.SalePerception{Code: code}
	}
	if guide := f.label("/dispatch_guides"); guide != nil {
		sale.DispatchGuides = []receipt.DispatchGuide{{Series: guide.Series, Number: guide.Number}}
	}
	return sale
}

var (
	dniPattern = regexp.MustCompile(`^(\s*\d){8}$`)
	rucPattern = regexp.MustCompile(`^(\s*\d){11}$`)
)

// customer knows a DNI and a RUC by their length, unless the kind is chosen.
func (f *form) customer() *receipt.Customer {
	f.aliases["/customer"] = "/customer/id_number"
	buyer := &receipt.Customer{
		IDType: receipt.IDType(f.text("/customer/id_type")), IDNumber: f.text("/customer/id_number"),
		Name: f.text("/customer/name"), Address: f.text("/customer/address"), Email: f.text("/customer/email"),
	}
	switch {
	case buyer.IDType != "":
	case dniPattern.MatchString(buyer.IDNumber):
		buyer.IDType = receipt.DNI
	case rucPattern.MatchString(buyer.IDNumber):
		buyer.IDType = receipt.RUC
	case buyer.IDNumber != "":
		f.aliases["/customer/id_type"] = "/customer/id_number"
		f.cannotRead("/customer/id_number", "Un DNI tiene 8 dígitos y un RUC, 11. Si es otro documento, elige su tipo.")
	}
	return buyer
}

func (f *form) lines(currency string) (lines []receipt.SaleLine) {
	f.aliases["/lines"] = "/lines/0/description"
	for _, row := range f.rows("/lines", "/description", "/unit_price") {
		line := receipt.SaleLine{
			Description: f.text(row + "/description"), Quantity: cmp.Or(f.number(row+"/quantity"), new(decimal.Int(1))),
			Unit: f.text(row + "/unit"), Code: f.text(row + "/code"), Affectation: receipt.Affectation(f.text(row + "/affectation")),
			UnitPrice: f.price(row+"/unit_price", currency), Discount: f.adjustment(row+"/discount", currency), PlasticBag: f.checked(row + "/plastic_bag"),
		}
		if f.checked(pricingField) {
			line.UnitPrice, line.UnitValue, f.aliases[row+"/unit_value"] = nil, line.UnitPrice, row+"/unit_price"
		}
		lines = append(lines, line)
	}
	return lines
}

func (f *form) installments(currency string) (installments []receipt.Installment) {
	f.aliases["/installments"] = "/installments/0/amount"
	for _, row := range f.rows("/installments", "/due_date", "/amount") {
		installments = append(installments, receipt.Installment{DueDate: f.date(row + "/due_date"), Amount: orZero(f.amount(row+"/amount", currency))})
	}
	return installments
}

func (f *form) prepayments(currency string) (prepayments []receipt.SalePrepayment) {
	for _, row := range f.rows("/prepayments", "/label", "/amount") {
		f.aliases[row] = row + "/label"
		name := orZero(f.label(row + "/label"))
		link := receipt.Link{Type: receipt.Factura, Series: name.Series, Number: name.Number}
		if strings.HasPrefix(name.Series, "B") || strings.HasPrefix(name.Series, "EB") {
			link.Type = receipt.Boleta
		}
		prepayments = append(prepayments, receipt.SalePrepayment{Link: link, Amount: f.amount(row+"/amount", currency)})
	}
	return prepayments
}

// label reads another document's series and number.
func (f *form) label(field string) *receipt.Name {
	return parsed(f, field, func(text string) (receipt.Name, spanish.Complaint) {
		name, ok := parseLabel(text)
		if !ok {
			return name, "Escribe la serie y el número con un guion en medio, como F001-42."
		}
		return name, ""
	})
}
