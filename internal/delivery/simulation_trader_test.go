package delivery

import (
	"fmt"
	"slices"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// trader is a shop in a simulation, with what only the test knows about it.
type trader struct {
	*shop
	sim         *simulation
	hasValidity bool
	// revoked says that SUNAT refuses its certificate, and lockedOut its password.
	revoked, lockedOut bool
	ids                []string
	// rivals has the file names that another system took, and cancellations counts those asked for each document.
	rivals        map[string]bool
	cancellations map[string]int
}

func (s *simulation) addTrader(shop *shop, hasValidity bool) {
	s.traders = append(s.traders, &trader{shop: shop, sim: s, hasValidity: hasValidity, rivals: map[string]bool{}, cancellations: map[string]int{}})
}

// trade issues a document, and may cancel one. Both may be refused, as a note on a rejected original is.
func (t *trader) trade() {
	id, err := t.tryIssue(t.sale()...)
	t.tolerate(err, fault.ValidationFailed, fault.CreditExceedsOriginal, fault.SeriesPaused)
	if err == nil {
		t.ids = append(t.ids, id)
		t.sim.tally["documents"]++
	}
	if len(t.ids) > 0 && t.sim.happens(8) {
		id := t.recent()
		repeated := t.document(id).State.Status() == receipt.Cancelling
		err := t.tryCancel(id)
		if t.tolerate(err, fault.DocumentNotCancellable); err == nil && !repeated {
			t.cancellations[id]++
		}
	}
}

func (t *trader) tolerate(err error, codes ...fault.Code) {
	if err != nil && !slices.Contains(codes, fault.From(err).Code) {
		t.t.Fatal(err)
	}
}

func (t *trader) recent() string { return t.ids[len(t.ids)-1-t.sim.dice.IntN(min(len(t.ids), 30))] }

func (t *trader) sale() []string {
	dice := t.sim.dice
	lines := fmt.Sprintf(`"lines": [{"description": "Servicio", "quantity": 1, "unit_price": "%d.50"}]`, 20+dice.IntN(600))
	kind := []receipt.Type{receipt.Factura, receipt.Boleta, receipt.Boleta}[dice.IntN(3)]
	sale := []string{fmt.Sprintf(`"type": %q`, kind), aCustomer, lines}
	switch draw := dice.IntN(100); {
	case len(t.ids) == 0:
		return sale
	case draw < 8:
		return []string{creditOf(t.recent())}
	case draw < 12:
		return []string{fmt.Sprintf(`"type": "debit_note", "reference": {"document_id": %q}, "reason_code": "02", "reason": "Aumento"`, t.recent()), lines}
	case draw < 14:
		return []string{creditOfUnknown(kind, receipt.DateOf(t.now()))}
	case draw < 20:
		return append(sale, fmt.Sprintf(`"prepayments": [{"document_id": %q, "amount": "10.00"}]`, t.recent()))
	case draw < 45:
		return append(sale, t.dated(1-dice.IntN(7)))
	default:
		return sale
	}
}

// stumble now and then brings on a trouble that is the company's own.
func (t *trader) stumble() {
	switch {
	case t.sim.happens(30):
		t.lockedOut = true
		t.upload(login("wrong"))
	case t.sim.happens(30):
		t.revoked = true
	case t.sim.happens(10):
		t.rivalSummarizes(1 + t.sim.dice.IntN(20))
	case t.sim.happens(6):
		series := []string{"F001", "B001"}[t.sim.dice.IntN(2)]
		all := must(t.read().Series(t.CompanyID))(t.t)
		next := all[slices.IndexFunc(all, func(s *store.Series) bool { return s.Name == series })]
		name := receipt.Name{Type: next.Type, Series: series, Number: next.NextNumber}
		t.rivalIssues(name, []string{buyerRUC, "20000000028"}[t.sim.dice.IntN(2)])
		t.rivals[name.FileName(t.ruc)] = true
	case len(t.ids) > 0 && t.sim.happens(5):
		t.retry(t.recent())
	}
}

// mend is a person who notices trouble sooner or later, and does what its attention says.
func (t *trader) mend() {
	if !t.sim.calm && !t.sim.happens(2) {
		return
	}
	if t.lockedOut {
		t.upload(login("moddatos"))
	}
	if t.revoked || must(t.read().Hold(t.CompanyID))(t.t).Cause == store.Unfit {
		t.upload(newCertificate())
	}
	t.lockedOut, t.revoked = false, false
	for _, series := range must(t.read().Series(t.CompanyID))(t.t) {
		if series.Pause != nil {
			t.moveSeries(receipt.Name{Type: series.Type, Series: series.Name, Number: series.NextNumber + 1})
		}
	}
	// Any other unconfirmed document must be settled by a later look-up, or the run never drains.
	for _, d := range must(t.read().Documents(t.Scope, store.DocumentFilter{Attention: receipt.Unconfirmed}, store.Page{Limit: roundSize}))(t.t) {
		// While ours is on its way again, SOL may yet change.
		if !d.State.Status().Settled() && t.undecidable(d) && (t.rivals[d.FileName()] || t.document(d.ID).Queue == store.ToAsk) {
			t.settleFromSOL(d)
		}
	}
}

// undecidable reports whether the contract lets a document stay unconfirmed: when
// nothing can be asked about it, or when its number bears another system's document.
func (t *trader) undecidable(d *store.Document) bool {
	return d.InBoletaFamily() && !t.hasValidity || t.rivals[d.FileName()]
}

func (t *trader) settleFromSOL(d *store.Document) {
	status := t.registered(d)
	switch {
	case status == "" || t.rivals[d.FileName()]:
		status = receipt.Rejected
	case d.State.Verdict == receipt.Pending && status == receipt.Cancelled:
		t.t.Fatalf("%s was voided before its verdict", d.FileName())
	}
	must(0, t.settle(d.ID, status))(t.t)
	t.sim.tally["settled by a person"]++
}

func (t *trader) registered(d *store.Document) receipt.Status {
	return must(t.sunat.State(t.t.Context(), register, d.FileName()))(t.t)
}
