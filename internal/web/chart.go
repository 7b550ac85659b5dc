package web

import (
	"fmt"
	"slices"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

// Across, the chart is measured in percentages, and down in pixels, so its text keeps its size on a phone.
const (
	chartDays = 14
	weekDays  = 7

	salesTop, salesHeight         = 22, 140
	outcomesBottom, outcomeHeight = 268, 56
	// thinnest keeps one rejection among thousands in sight.
	thinnest = 3
)

// chart is the recent days' sales in one currency, and outcomes in all.
type chart struct {
	Currency   string
	Currencies []string
	Days       []chartDay
	Grid       []gridLine
	// Today, Week and Whole add up the last day, the last seven and all of them.
	Today, Week, Whole store.Tally
}

type chartDay struct {
	Date receipt.Date
	store.Tally
	Weekday, Number string
	// Left and Middle are percentages of the width.
	Left, Middle string
	Bar          span
	Outcomes     []outcomeSpan
}

type span struct{ Y, Height int64 }

type outcomeSpan struct {
	span
	Status receipt.Status
}

type gridLine struct {
	Y     int64
	Label string
}

// newChart shows the wanted currency if it has documents, or else soles, or else the first that does.
func newChart(totals []store.DailyTotal, today receipt.Date, wanted string) chart {
	c := chart{Currency: "PEN"}
	for _, total := range totals {
		c.Currencies = append(c.Currencies, total.Currency)
	}
	slices.Sort(c.Currencies)
	c.Currencies = slices.Compact(c.Currencies)
	if slices.Contains(c.Currencies, wanted) {
		c.Currency = wanted
	} else if len(totals) > 0 && !slices.Contains(c.Currencies, c.Currency) {
		c.Currency = c.Currencies[0]
	}
	for i := range chartDays {
		day := c.day(totals, today.AddDays(i+1-chartDays), i)
		c.Days, c.Today, c.Whole = append(c.Days, day), day.Tally, c.Whole.Plus(day.Tally)
		if i >= chartDays-weekDays {
			c.Week = c.Week.Plus(day.Tally)
		}
	}
	c.drawSales()
	c.drawOutcomes()
	return c
}

func (c *chart) day(totals []store.DailyTotal, date receipt.Date, position int) chartDay {
	across := func(share float64) string { return fmt.Sprintf("%.2f%%", (float64(position)+share)*100/chartDays) }
	day := chartDay{Date: date, Weekday: spanish.Weekday(date), Number: date.Start().Format("2"), Left: across(0.17), Middle: across(0.5)}
	for _, total := range totals {
		if total.Currency != c.Currency {
			total.Sales = 0
		}
		if total.Date == date {
			day.Tally = day.Plus(total.Tally)
		}
	}
	return day
}

// drawSales hangs a day below the axis if its credit notes outweigh its sales.
func (c *chart) drawSales() {
	var low, high decimal.Money
	for _, day := range c.Days {
		low, high = min(low, day.Sales), max(high, day.Sales)
	}
	step := gridStep(high - low)
	low, high = (low-step+1)/step*step, max((high+step-1)/step*step, step)
	y := func(amount decimal.Money) int64 {
		return salesTop + int64(decimal.Money(salesHeight).Share(high-amount, high-low))
	}
	for level := low; level <= high; level += step {
		c.Grid = append(c.Grid, gridLine{y(level), spanish.Brief(level)})
	}
	for i, day := range c.Days {
		top, bottom := y(max(day.Sales, 0)), y(min(day.Sales, 0))
		if day.Sales != 0 {
			top = min(top, bottom-1)
		}
		c.Days[i].Bar = span{top, bottom - top}
	}
}

// gridStep returns the least of 10, 20, 50, 100 and so on, in whole units, that covers a range in four steps.
func gridStep(extent decimal.Money) decimal.Money {
	for power := decimal.Money(10_00); ; power *= 10 {
		for _, step := range []decimal.Money{power, 2 * power, 5 * power} {
			if step >= extent/4 {
				return step
			}
		}
	}
}

func (c *chart) drawOutcomes() {
	var most int64
	for _, day := range c.Days {
		most = max(most, day.Count())
	}
	for i := range c.Days {
		day, y := &c.Days[i], int64(outcomesBottom)
		stack := func(status receipt.Status, count int64) {
			if count > 0 {
				height := max(thinnest, count*outcomeHeight/most)
				y -= height
				day.Outcomes = append(day.Outcomes, outcomeSpan{span{y, height}, status})
			}
		}
		stack(receipt.Accepted, day.Accepted)
		stack(receipt.Cancelled, day.Cancelled)
		stack(receipt.Pending, day.Pending)
		stack(receipt.Rejected, day.Rejected)
	}
}
