package simulator

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// register spends the document's number, unless it is taken or the refusal is one below 2000.
func (s service) register(b *bill) (store.SimulatedDocument, error) {
	v := b.checked
	entry := store.SimulatedDocument{
		Name: b.name.Unpadded(), Issued: b.issued, Currency: clip(b.currency, 3), Total: b.totals.payable.Money(),
		Buyer: recipient(b.buyerType, b.buyer),
	}
	var refusal *finding
	err := s.db.Write(func(tx *store.Tx) error {
		if err := tx.LockSimulatedIssuer(s.scope, b.name.RUC, false); err != nil {
			return err
		}
		if err := s.checkReferences(tx, b, &v); err != nil {
			return err
		}
		entry.State, entry.Answer = receipt.Accepted, s.answerNow(&v)
		if v.refusal != nil {
			entry.State = receipt.Rejected
		}
		if v.refusal != nil && v.refusal.code < "2000" {
			refusal = v.refusal
		} else if added, err := tx.AddSimulatedDocument(s.scope, entry); added || err != nil {
			return err
		}
		held, err := tx.SimulatedDocument(s.scope, entry.Name)
		if held.State == receipt.Accepted {
			refusal = found("1033", "El comprobante %s ya fue registrado", b.name.Label())
		} else if held.State != "" {
			refusal = found("1032", "El comprobante %s ya figura como rechazado o anulado", b.name.Label())
		}
		return err
	})
	if err == nil && refusal != nil {
		return entry, refusal
	}
	return entry, err
}

// checkReferences applies the rules that need another document of the register.
func (s service) checkReferences(tx *store.Tx, b *bill, v *verdict) error {
	if len(b.originals) > 1 && b.issued >= rules2027 {
		v.add(found("3261", "Una nota modifica un solo comprobante"))
	}
	if v.refusal != nil {
		return nil
	}
	for _, name := range b.advances[:min(len(b.advances), maxReferences)] {
		advance, err := tx.SimulatedDocument(s.scope, name.Unpadded())
		if err != nil {
			return err
		}
		// One that the register lacks is taken on trust, as issued by another system.
		if advance.State != "" && advance.State != receipt.Accepted {
			v.add(found("3218", "El anticipo %s fue rechazado o anulado", name.Label()))
		}
	}
	for _, name := range b.originals[:min(len(b.originals), maxReferences)] {
		if isContingency(name.Series) || b.name.Type == "07" && b.reason == "10" {
			continue
		}
		original, err := tx.SimulatedDocument(s.scope, name.Unpadded())
		if err != nil {
			return err
		}
		b.checkOriginal(v, name, original)
	}
	return nil
}

// maxReferences bounds the reads that one document can cause.
const maxReferences = 100

// originalCodes refuse a credit or debit note whose original is in a state.
var originalCodes = map[string]map[receipt.Status]string{
	"07": {"": "2119", receipt.Cancelled: "2120", receipt.Rejected: "2121"},
	"08": {"": "2209", receipt.Cancelled: "2207", receipt.Rejected: "2208"},
}

var stateWords = map[receipt.Status]string{"": "no está registrado", receipt.Cancelled: "fue anulado", receipt.Rejected: "fue rechazado"}

func (b *bill) checkOriginal(v *verdict, name sunat.FileName, original store.SimulatedDocument) {
	if code := originalCodes[b.name.Type][original.State]; code != "" {
		v.add(found(code, "El comprobante %s, que la nota modifica, %s", name.Label(), stateWords[original.State]))
		return
	}
	a := audit{verdict: v}
	a.forbid(b.issued < original.Issued, "2885", "La nota es anterior al comprobante que modifica")
	currencyCode, excessCode := "3209", "3286"
	if name.Type != "01" {
		currencyCode = "4368"
		if b.issued < rules2027 {
			excessCode = "4028"
		}
	}
	a.forbid(b.currency != original.Currency, currencyCode, "La moneda de la nota no es la del comprobante que modifica")
	exceeds := b.totals.payable.Sub(one).Money() > original.Total
	a.forbid(b.name.Type == "07" && len(b.originals) == 1 && exceeds, excessCode, "La nota supera el importe del comprobante que modifica")
}
