package web

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// latestShown is how many of the newest documents the first page shows.
const latestShown = 6

type home struct {
	agenda
	Chart  chart
	Latest []documentRow
}

func showHome(v *visit) error {
	var h home
	for _, add := range []func(*visit) error{h.addCompanies, h.addSetup, h.addSeries, h.addDocuments, h.addRejections} {
		if err := add(v); err != nil {
			return err
		}
	}
	today := receipt.DateOf(v.Now())
	totals, err := v.read().DailyTotals(v.scope(), today.AddDays(1-chartDays), today)
	if err != nil {
		return err
	}
	h.Chart = newChart(totals, today, v.query.Get("moneda"))
	latest, err := v.read().Documents(v.scope(), store.DocumentFilter{}, store.Page{Limit: latestShown})
	if err != nil {
		return err
	}
	if h.Latest, err = v.documentRows(latest); err != nil {
		return err
	}
	return render(v, "home", "Inicio", h)
}
