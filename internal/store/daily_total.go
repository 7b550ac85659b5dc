package store

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// Tally is what some documents add up to.
type Tally struct {
	// A document being cancelled counts under its verdict until SUNAT voids it.
	Pending, Accepted, Rejected, Cancelled int64
	// Sales is what the pending and accepted documents charge, less what such credit notes give back.
	Sales decimal.Money
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.Pending + other.Pending, t.Accepted + other.Accepted, t.Rejected + other.Rejected, t.Cancelled + other.Cancelled, t.Sales + other.Sales}
}

// Count is the number of documents.
func (t Tally) Count() int64 { return t.Pending + t.Accepted + t.Rejected + t.Cancelled }

func tallyOf(d *Document, times int64) Tally {
	sales := d.Payable * decimal.Money(times)
	if d.Type == receipt.CreditNote {
		sales = -sales
	}
	switch {
	case d.State.Verdict == receipt.Rejected:
		return Tally{Rejected: times}
	case d.State.Status() == receipt.Cancelled:
		return Tally{Cancelled: times}
	case d.State.Verdict == receipt.Accepted:
		return Tally{Accepted: times, Sales: sales}
	default:
		return Tally{Pending: times, Sales: sales}
	}
}

// tallies are a transaction's changes to the daily totals. They are written as it
// ends, so that a batch of documents costs one statement.
type tallies map[tallyRow]Tally

type tallyRow struct {
	Scope
	date     receipt.Date
	currency string
}

// tally counts a document as it stands: once, or -1 times before its state changes.
func (tx *Tx) tally(d *Document, times int64) {
	if tx.tallies == nil {
		tx.tallies = tallies{}
	}
	row := tallyRow{d.Scope, d.IssueDate, d.Currency}
	tx.tallies[row] = tx.tallies[row].Plus(tallyOf(d, times))
}

func (tx *Tx) saveTallies() error {
	for row, t := range tx.tallies {
		if t == (Tally{}) {
			continue
		}
		err := tx.send(`INSERT INTO daily_totals (tenant, issue_date, currency, company_id, pending, accepted, rejected, cancelled, sales)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (tenant, issue_date, currency, company_id) DO UPDATE SET
			pending = daily_totals.pending + $5, accepted = daily_totals.accepted + $6, rejected = daily_totals.rejected + $7,
			cancelled = daily_totals.cancelled + $8, sales = daily_totals.sales + $9`,
			row.Tenant, row.date, row.currency, row.CompanyID, t.Pending, t.Accepted, t.Rejected, t.Cancelled, int64(t.Sales))
		if err != nil {
			return err
		}
	}
	return nil
}

// DailyTotal is the tally of one day's documents in one currency.
type DailyTotal struct {
	Date     receipt.Date
	Currency string
	Tally
}

// DailyTotals lists those within the scope from one day to another, both included.
func (q Queries) DailyTotals(scope Scope, from, to receipt.Date) ([]DailyTotal, error) {
	w := scope.where("company_id")
	compare(w, "issue_date >=", from)
	compare(w, "issue_date <=", to)
	return all(q, func(r row) (t DailyTotal, err error) {
		err = r.Scan(&t.Date, &t.Currency, &t.Pending, &t.Accepted, &t.Rejected, &t.Cancelled, (*int64)(&t.Sales))
		return t, err
	}, `SELECT issue_date, currency, sum(pending), sum(accepted), sum(rejected), sum(cancelled), sum(sales)
		FROM daily_totals`+w.String()+` GROUP BY issue_date, currency ORDER BY issue_date, currency`, w.args...)
}
