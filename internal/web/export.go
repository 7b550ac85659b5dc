package web

import (
	"strconv"

	"github.com/unavez/unavez/internal/export"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// showExport offers each month from this one back to the company's first.
func showExport(v *visit) error {
	// A document may be dated a week before it is issued.
	first := receipt.DateOf(v.Company.CreatedAt).AddDays(-weekDays).Start()
	var months receipt.Catalog
	for day := v.Now().In(receipt.Lima); !day.Before(first); day = day.AddDate(0, 0, -day.Day()) {
		months = append(months, receipt.Entry{Code: day.Format("2006-01"), Name: spanish.Month(day.Month()) + " de " + strconv.Itoa(day.Year())})
	}
	return render(v, "export", "Exportar", months)
}

func sendExport(v *visit) error {
	return v.orAgain(export.Send(v.response, v.request, v.DB, v.Caller.Scope, v.Company.ID, v.query.Get("mes")), showExport)
}
