package store_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

func TestDailyTotalsFollowEveryChangeOfState(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		company, stranger := addCompany(t, db, "one"), addCompany(t, db, "two")
		worth := func(company *store.Company, number int64, payable decimal.Money) *store.NewDocument {
			d := newDocument(company, number, "")
			d.Frozen.Totals.Payable = payable
			return d
		}
		sale, refused, note, dollars := worth(company, 1, 100_00), worth(company, 2, 20_00), worth(company, 3, 3_00), worth(company, 4, 7_00)
		note.Type, dollars.Frozen.Currency = receipt.CreditNote, "USD"
		storetest.Write(t, db, func(tx *store.Tx) error {
			return errors.Join(tx.AddDocument(sale), tx.AddDocument(refused), tx.AddDocument(note), tx.AddDocument(dollars), tx.AddDocument(worth(stranger, 1, 9_00)))
		})
		undone := errors.New("undone")
		if err := db.Write(func(tx *store.Tx) error { return errors.Join(tx.AddDocument(worth(company, 5, 50_00)), undone) }); !errors.Is(err, undone) {
			t.Fatal(err)
		}
		voiding := func(verdict receipt.Status) receipt.State {
			return receipt.State{Verdict: receipt.Accepted, Cancellation: &receipt.Cancellation{Verdict: verdict}}
		}
		for _, step := range []struct {
			id   string
			next receipt.State
			want store.Tally
		}{
			{refused.ID, receipt.State{Verdict: receipt.Rejected}, store.Tally{Pending: 2, Rejected: 1, Sales: 97_00}},
			{sale.ID, receipt.State{Verdict: receipt.Accepted}, store.Tally{Pending: 1, Accepted: 1, Rejected: 1, Sales: 97_00}},
			{note.ID, voiding(receipt.Pending), store.Tally{Accepted: 2, Rejected: 1, Sales: 97_00}},
			{note.ID, voiding(receipt.Accepted), store.Tally{Accepted: 1, Rejected: 1, Cancelled: 1, Sales: 100_00}},
		} {
			storetest.Write(t, db, func(tx *store.Tx) error {
				d, err := tx.Delivery(step.id)
				if err != nil {
					return err
				}
				return tx.SaveState(d, step.next, noon)
			})
			got, err := db.Read(t.Context()).DailyTotals(store.Scope{Tenant: company.Tenant}, sale.IssueDate, sale.IssueDate)
			want := []store.DailyTotal{{Date: sale.IssueDate, Currency: "PEN", Tally: step.want}, {Date: sale.IssueDate, Currency: "USD", Tally: store.Tally{Pending: 1, Sales: 7_00}}}
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Fatal(diff, err)
			}
		}
	})
}
