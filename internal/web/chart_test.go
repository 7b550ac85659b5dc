package web

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

func TestChartDrawsEveryDayWithinItsFrame(t *testing.T) {
	const today receipt.Date = "2027-01-02"
	rapid.Check(t, func(t *rapid.T) {
		var totals []store.DailyTotal
		for i, sales := range rapid.SliceOfN(rapid.Int64Range(-int64(decimal.MaxMoney), int64(decimal.MaxMoney)), 0, chartDays).Draw(t, "sales") {
			tally := store.Tally{Accepted: rapid.Int64Range(0, 1_000_000).Draw(t, "accepted"), Rejected: 1, Sales: decimal.Money(sales)}
			totals = append(totals, store.DailyTotal{Date: today.AddDays(-i), Currency: "USD", Tally: tally})
		}
		c := newChart(totals, today, "")
		if len(c.Grid) < 2 || len(c.Grid) > 7 {
			t.Fatalf("the grid is %v", c.Grid)
		}
		for i, total := range totals {
			day := c.Days[chartDays-1-i]
			if bar := day.Bar; day.Tally != total.Tally || bar.Y < salesTop-1 || bar.Y+bar.Height > salesTop+salesHeight || (bar.Height > 0) != (total.Sales != 0) {
				t.Fatalf("%v is drawn as %+v", total, day)
			}
			if top := day.Outcomes[len(day.Outcomes)-1]; top.Status != receipt.Rejected || top.Height < thinnest {
				t.Fatalf("the rejection is out of sight in %+v", day)
			}
		}
	})
}
