package simulator

import (
	"context"
	"regexp"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sunat"
)

// Calendar days from the issue date.
const (
	facturaDays = 3
	boletaDays  = 5
	futureDays  = 2
	summaryDays = 7
	voidDays    = 7
)

// rules2027 is the day from which no credit note may exceed its original by more than one.
const rules2027 receipt.Date = "2027-01-01"

func (s service) serveBill(ctx context.Context, r request) (response, error) {
	name, _ := zipName(r.fileName)
	return s.withFaults(ctx, callAbout(sunat.SendBill, name), func(trouble Faults) (response, error) {
		b, err := examine(ctx, s, r, examineBill)
		if err != nil {
			return response{}, err
		}
		trouble.sway(&b.checked, 0)
		entry, err := s.register(b)
		if err != nil {
			return response{}, err
		}
		return soapResult(sunat.SendBill, binaryElement("applicationResponse", cdr(name, entry.Answer, entry.Buyer))), nil
	})
}

// examineBill applies the rules that need no register.
func examineBill(f file, today receipt.Date) (*bill, *finding) {
	b, refusal := readBill(f)
	if refusal != nil {
		return nil, refusal
	}
	b.checked.add(f.checkSignature())
	b.checked.add(b.checkDate(today))
	b.checked.add(b.checkBuyer())
	b.checkAmounts(&b.checked)
	return b, nil
}

func (b *bill) checkDate(today receipt.Date) *finding {
	switch {
	case b.issued > today.AddDays(futureDays):
		return found("2329", "La fecha de emisión se adelanta más de %d días", futureDays)
	case b.name.Series[0] == 'B' && today > b.issued.AddDays(boletaDays):
		return found("1079", "Pasaron más de %d días: ahora solo puede informarse en un resumen diario", boletaDays)
	case b.name.Series[0] == 'F' && today > b.issued.AddDays(facturaDays):
		return found("2108", "Pasaron más de %d días desde la emisión", facturaDays)
	}
	return nil
}

var (
	rucFormat = regexp.MustCompile(`^\d{11}$`)
	// anyBuyerOperation matches the operations in which a factura's buyer may lack a RUC.
	anyBuyerOperation = regexp.MustCompile(`^(020[0-8]|0401|0112|2106)$`)
)

func (b *bill) checkBuyer() *finding {
	switch {
	case b.buyerType == "6" && !rucFormat.MatchString(b.buyer):
		return found("2017", "El RUC del receptor debe tener 11 dígitos")
	case b.name.Type == "01" && b.buyerType != "6" && !anyBuyerOperation.MatchString(b.operation):
		return found("2800", "El receptor de esta factura debe identificarse con RUC")
	}
	return nil
}
