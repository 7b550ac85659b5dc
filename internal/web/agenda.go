package web

import (
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
)

// maxTasks is the most of each kind that an agenda lists.
const maxTasks = 5

// agenda is what waits for a person.
type agenda struct {
	Tasks []task
	// MoreTasks says that further documents need a person.
	MoreTasks bool
}

type task struct {
	spanish.Notice
	Subject      string
	Path, Action string
}

var (
	noCompany     = spanish.Notice{Title: "Aún no hay empresa", Advice: "Registra su RUC, su razón social y su domicilio fiscal."}
	noCredentials = spanish.Notice{Title: "Faltan credenciales", Advice: "Para emitir, la empresa necesita un certificado digital vigente y su usuario SOL."}
	noSeries      = spanish.Notice{Title: "Faltan las series", Advice: "Crea una para cada tipo de comprobante que emitas, notas de crédito incluidas."}
)

func credentialsTask(company *store.Company) task {
	return task{noCredentials, company.Issuer.LegalName, companyPath(company.ID) + "/credenciales", "Ver credenciales"}
}

func documentTask(notice spanish.Notice, d *store.Document) task {
	return task{notice, spanish.Name(d.Name) + " · RUC " + d.RUC, documentPath(d.ID), "Ver comprobante"}
}

// addSetup adds the next step toward a first document, unless the company has a task already.
func (a *agenda) addSetup(v *visit) error {
	if len(a.Tasks) > 0 {
		return nil
	}
	if v.Company == nil {
		companies, err := v.read().Companies(v.Caller.Scope, store.Page{Limit: 1})
		if len(companies) == 0 {
			a.Tasks = append(a.Tasks, task{noCompany, "", "/panel/empresas/nueva", "Registrar la empresa"})
		}
		return err
	}
	credentials, err := v.Accounts.Credentials(v.read(), v.Company)
	if err != nil {
		return err
	}
	if credentials.Ready(v.Caller.Tenant.Environment(), v.Now()) != nil {
		a.Tasks = append(a.Tasks, credentialsTask(v.Company))
		return nil
	}
	series, err := v.read().Series(v.Company.ID)
	if len(series) == 0 {
		a.Tasks = append(a.Tasks, task{noSeries, v.Company.Issuer.LegalName, companyPath(v.Company.ID) + "/series", "Crear las series"})
	}
	return err
}

func (a *agenda) addCompanies(v *visit) error {
	companies, err := v.read().CompaniesInNeed(v.scope(), maxTasks)
	for _, company := range companies {
		t := credentialsTask(company)
		if company.Attention != nil {
			t.Notice = spanish.Attention(company.Attention.Code)
		}
		a.Tasks = append(a.Tasks, t)
	}
	return err
}

func (a *agenda) addSeries(v *visit) error {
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
		a.Tasks = append(a.Tasks, task{
			spanish.Notice{Title: "La serie " + series.Name + " está en pausa", Advice: cause.Title + ". " + cause.Advice},
			company.Issuer.LegalName, seriesPath(series), "Reanudar la serie",
		})
	}
	return nil
}

// addDocuments passes over a rejected document that has been replaced, which keeps its attention for the record.
func (a *agenda) addDocuments(v *visit) error {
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
			a.MoreTasks = true
			return nil
		}
		room--
		a.Tasks = append(a.Tasks, documentTask(spanish.DocumentAttention(d.State), d))
	}
	a.MoreTasks = len(documents) == pageSize
	return nil
}

// addRejections lists the chart's rejected documents that can be corrected, and that nobody has replaced or asked to cancel.
// Those with an attention code are addDocuments' to list.
func (a *agenda) addRejections(v *visit) error {
	rejected, err := v.read().Documents(v.scope(), store.DocumentFilter{Status: receipt.Rejected}, store.Page{Limit: pageSize})
	if err != nil {
		return err
	}
	since, full := receipt.DateOf(v.Now()).AddDays(1-chartDays), len(a.Tasks)+maxTasks
	for _, d := range rejected {
		if len(a.Tasks) == full || d.IssueDate < since || d.State.Attention != nil || d.State.Cancellation != nil {
			continue
		}
		replacementID, err := v.read().ReplacementID(d.ID)
		if err != nil {
			return err
		}
		path, err := v.correctPath(d)
		if err != nil {
			return err
		}
		if replacementID == "" && path != "" {
			a.Tasks = append(a.Tasks, documentTask(spanish.Rejected, d))
		}
	}
	return nil
}
