package web

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

const (
	// maxTasks is the most of each kind that the first page lists.
	maxTasks = 5
	// latestShown is how many of the newest documents it shows.
	latestShown = 6
)

// task is something that waits for a person.
type task struct {
	spanish.Notice
	Subject      string
	Path, Action string
}

type home struct {
	Tasks []task
	// MoreTasks says that further documents need a person.
	MoreTasks bool
	Chart     chart
	Latest    []documentRow
}

func showHome(v *visit) (err error) {
	var h home
	for _, add := range []func(*visit) error{h.addCompanyTasks, h.addSeriesTasks, h.addDocumentTasks} {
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

var noCertificate = spanish.Notice{
	Title:  "Falta el certificado digital",
	Advice: "Para emitir, sube el certificado de la empresa, escribe su usuario SOL y crea sus series.",
}

func (h *home) addCompanyTasks(v *visit) error {
	companies, err := v.read().CompaniesInNeed(v.scope(), maxTasks)
	for _, company := range companies {
		t := task{noCertificate, company.Issuer.LegalName, companyPath(company.ID) + "/credenciales", "Ver credenciales"}
		if company.Attention != nil {
			t.Notice = spanish.Attention(company.Attention.Code)
			if company.Attention.Code == receipt.Restored {
				t.Path, t.Action = companyPath(company.ID)+"/series", "Ver series"
			}
		}
		h.Tasks = append(h.Tasks, t)
	}
	return err
}

func (h *home) addSeriesTasks(v *visit) error {
	paused, err := v.read().PausedSeries(v.scope(), maxTasks)
	if err != nil {
		return err
	}
	for _, series := range paused {
		company, err := v.read().Company(v.Caller.Scope, series.CompanyID)
		if err != nil {
			return err
		}
		cause := spanish.Attention(series.Pause.Code)
		h.Tasks = append(h.Tasks, task{
			spanish.Notice{Title: "La serie " + series.Name + " está en pausa", Advice: cause.Title + ". " + cause.Advice},
			company.Issuer.LegalName, seriesPath(series), "Reanudar la serie",
		})
	}
	return nil
}

// addDocumentTasks passes over a rejected document that has been replaced, which keeps its attention for the record.
func (h *home) addDocumentTasks(v *visit) error {
	documents, err := v.read().Documents(v.scope(), store.DocumentFilter{Attention: store.AnyAttention}, store.Page{Limit: pageSize})
	if err != nil {
		return err
	}
	room := maxTasks
	for _, d := range documents {
		replacementID, err := v.read().ReplacementID(d.ID)
		switch {
		case err != nil:
			return err
		case replacementID != "" && d.State.Attention.Code != receipt.Unconfirmed:
			continue
		case room == 0:
			h.MoreTasks = true
			return nil
		}
		room--
		h.Tasks = append(h.Tasks, task{spanish.DocumentAttention(d.State), spanish.Name(d.Name) + " · RUC " + d.RUC, documentPath(d.ID), "Ver comprobante"})
	}
	h.MoreTasks = len(documents) == pageSize
	return nil
}
