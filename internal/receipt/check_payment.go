package receipt

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
)

// installments checks each payment of a credit sale, which must fall due after a date.
func (c *checker) installments(after Date, sunat string) {
	if len(c.sale.Installments) > maxItems {
		c.refuse("/installments", fault.OutOfRange, "Give at most %d installments (SUNAT 3246).", maxItems)
	}
	for i, installment := range c.sale.Installments {
		at := c.item("/installments", i)
		switch {
		case installment.DueDate == "":
			at.refuse("/due_date", fault.Required, "Give the day on which the installment falls due (SUNAT 3256).")
		case installment.DueDate <= after:
			at.refuse("/due_date", fault.OutOfRange, "Give a day after %s, the date of the sale (SUNAT %s).", after, sunat)
		}
		if installment.Amount <= 0 {
			at.refuse("/amount", requiredOr(installment.Amount == 0, fault.OutOfRange), "Give an amount of more than zero (SUNAT 3253).")
		}
	}
}

func (s *Sale) installmentsSum() (sum decimal.Money) {
	for _, installment := range s.Installments {
		sum += installment.Amount
	}
	return sum
}

// specialDetractions are the codes that have an operation of their own.
var specialDetractions = map[string]string{"004": "1002", "028": "1003", "027": "1004"}

func (c *checker) detraction() {
	detraction := c.sale.Detraction
	if detraction == nil {
		return
	}
	at := c.object("/detraction")
	if operation := specialDetractions[detraction.Code]; operation != "" {
		at.refuse("/code", fault.NotAllowed, "Detraction %s (%s) is operation %s and needs %s, which this server does not take.",
			detraction.Code, Detractions.Name(detraction.Code), operation, unsupportedOperations[operation])
	} else if !Detractions.has(detraction.Code) {
		at.refuse("/code", requiredOr(detraction.Code == "", fault.Invalid), `Give a code of catalog 54, such as "037" for most services (SUNAT 3033).`)
	}
	at.percentage("/percent", detraction.Percent, 100, "")
	at.requiredText("/account", detraction.Account, textRule{"the account at the Banco de la Nación", 1, 100, "3034"})
	if detraction.Amount != nil && *detraction.Amount <= 0 {
		at.refuse("/amount", fault.OutOfRange, "Give the deposit in soles, more than zero, or leave it out to have it computed (SUNAT 3037).")
	}
}

func (c *checker) withholding() {
	buyer := c.sale.Customer
	lacksRUC := buyer != nil && buyer.IDType != RUC
	c.forbid("/withholding", c.sale.Withholding && (c.sale.Type != Factura || lacksRUC),
		"IGV is withheld only on a factura, by a buyer with a RUC whom SUNAT has named an agent (SUNAT 3262).")
}

func (c *checker) perception() {
	s := c.sale
	if s.Perception == nil {
		return
	}
	if code := s.Perception.Code; perceptionPercents[code].IsZero() {
		c.refuse("/perception/code", requiredOr(code == "", fault.Invalid), `Give "51" (2%%, the usual one), "52" (1%%, fuel) or "53" (0.5%%, to another agent) (SUNAT 3071, 3093).`)
	}
	c.forbid("/perception", s.Type == Factura && len(s.Installments) > 0,
		"Only a cash factura carries a perception; on credit it is collected with each payment (SUNAT 3330).")
}
