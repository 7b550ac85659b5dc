package receipt

import "github.com/unavez/unavez/internal/decimal"

// The systems of catalog 08.
const (
	iscOnValue       = "01"
	iscPerUnit       = "02"
	iscOnRetailPrice = "03"
)

// ratePlaces is how many decimals SUNAT allows in a percentage.
const ratePlaces = 5

// perUnit returns the ISC of one unit of a given value.
func (isc *SaleISC) perUnit(unitValue decimal.Decimal) decimal.Decimal {
	switch isc.System {
	case iscPerUnit:
		return orZero(isc.AmountPerUnit)
	case iscOnRetailPrice:
		return orZero(isc.RetailPrice).MulDiv(orZero(isc.Rate), hundred)
	}
	return unitValue.MulDiv(orZero(isc.Rate), hundred)
}

// outOf returns the value of a unit whose base for IGV, which holds the ISC, is given.
func (isc *SaleISC) outOf(unitBase decimal.Decimal) decimal.Decimal {
	if isc.System == iscOnValue {
		return unitBase.MulDiv(hundred, hundred.Add(orZero(isc.Rate)))
	}
	return unitBase.Sub(isc.perUnit(decimal.Decimal{}))
}

// on returns a line's ISC. amount is its value, or if included its value and its ISC.
func (isc *SaleISC) on(amount decimal.Money, quantity decimal.Decimal, included bool) Excise {
	e := Excise{System: isc.System, Rate: orZero(isc.Rate), Base: amount}
	switch {
	case isc.System == iscOnRetailPrice:
		e.Base = quantity.Times(orZero(isc.RetailPrice))
		e.Amount = e.Base.Percent(e.Rate)
		return e
	case isc.System == iscPerUnit:
		e.Amount = quantity.Times(orZero(isc.AmountPerUnit))
	case included:
		e.Amount = amount - amount.MulDiv(hundred, hundred.Add(e.Rate))
	default:
		e.Amount = amount.Percent(e.Rate)
	}
	if included {
		e.Base -= e.Amount
	}
	return e
}

// setExcise gives the line an ISC that SUNAT can check against its rate (3104,
// 3108), or none if it comes to nothing.
func (l *Line) setExcise(e Excise) {
	if e.Amount <= 0 {
		l.Excise, l.ISC = nil, 0
		return
	}
	if e.System == iscPerUnit {
		e.Rate = e.Amount.Decimal().MulDiv(hundred, e.Base.Decimal())
	}
	e.Rate = e.Rate.Round(ratePlaces)
	if e.Base <= 0 || e.Rate.IsZero() || e.Rate.Cmp(decimal.Int(1000)) >= 0 || !near(e.Base.Percent(e.Rate), e.Amount) {
		// No percentage of three digits and five decimals gives this amount from that base.
		e.Base, e.Rate = e.Amount, hundred
	}
	l.Excise = &e
	if !l.Affectation.Free() {
		l.ISC = e.Amount
	}
}

func (l *Line) excise() decimal.Money {
	if l.Excise == nil {
		return 0
	}
	return l.Excise.Amount
}

// scaled returns the same ISC at another amount.
func (e Excise) scaled(amount decimal.Money) Excise {
	e.Base, e.Amount = e.Base.Share(amount, e.Amount), amount
	return e
}
