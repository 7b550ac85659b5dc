package e2e

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/view"
)

// exported is a month's ZIP.
type exported struct {
	t *testing.T
	*zip.Reader
}

func (c caller) export(query string) exported {
	c.t.Helper()
	body := c.get("/v1/exports?" + query).is(http.StatusOK).body
	read, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
	if err != nil {
		c.t.Fatal(err)
	}
	return exported{c.t, read}
}

func (e exported) names(folder string) (names []string) {
	for _, file := range e.File {
		if strings.HasPrefix(file.Name, folder) {
			names = append(names, file.Name)
		}
	}
	return names
}

func (e exported) file(name string) string {
	e.t.Helper()
	content, err := fs.ReadFile(e, name)
	if err != nil {
		e.t.Fatalf("%v; the ZIP holds %q", err, e.names(""))
	}
	return string(content)
}

// columns returns each row of one of the register's sheets as the stored values under some headings.
func (e exported) columns(sheet string, headings ...string) (picked []string) {
	e.t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(e.file(e.names("registro-de-ventas-")[0])))
	if err != nil {
		e.t.Fatal(err)
	}
	defer book.Close()
	rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		e.t.Fatal(err)
	}
	for _, row := range rows[1:] {
		var values []string
		for _, heading := range headings {
			if at := slices.Index(rows[0], heading); at < len(row) && row[at] != "" {
				values = append(values, row[at])
			}
		}
		if len(values) > 0 {
			picked = append(picked, strings.Join(values, " | "))
		}
	}
	return picked
}

func TestExportAddsUp(t *testing.T) {
	onBothEngines(t, func(t *testing.T, in *install) {
		node := in.serve("--summary-interval", "300ms")
		c := node.demo()
		c.setFaults(`{"fault": "reject", "document": "F001-2"}`)
		kept := c.issue(factura())
		// Every document takes this date, so that midnight cannot split the month.
		sameDay := property("issue_date", string(kept.IssueDate))
		rejected, cancelled := c.issue(factura(sameDay)), c.issue(factura(sameDay))
		c.issue(factura(sameDay, `"currency": "USD"`, `"exchange_rate": "3.752"`))
		reference := `"reference": {` + property("document_id", kept.ID) + `}, "reason": "Ajuste", ` + sameDay
		c.issue(object(nil, `"type": "credit_note"`, reference, `"reason_code": "09"`, `"lines": [{"description": "Rebaja", "quantity": 1, "unit_price": "11.80"}]`))
		c.issue(object(nil, `"type": "debit_note"`, reference, `"reason_code": "02"`, `"lines": [{"description": "Alza", "quantity": 1, "unit_price": "0.59"}]`))
		c.send(http.MethodPatch, "/v1/companies/"+kept.CompanyID, `{"boleta_delivery": "summary"}`).is(http.StatusOK)
		c.issue(boleta(sameDay))
		c.issue(boleta(sameDay, `"customer": {"id_type": "dni", "id_number": "00012345", "name": "=1+1"}`))
		c.post(cancelled.Links.Self+"/cancel", `{"reason": "Error en el importe"}`).is(http.StatusAccepted)
		eventually(t, "every verdict", func() bool { return len(c.documents("status=pending"))+len(c.documents("status=cancelling")) == 0 })
		c.reaches(rejected.ID, receipt.Rejected)

		month := c.export("month=" + string(kept.IssueDate[:7]))
		month.holdsEachDownloadOnce(c)
		want := []string{
			"B001 | 1 | - | Clientes varios | Aceptado | PEN | 100.00 | 18.00 | 118.00",
			"B001 | 2 | 00012345 | =1+1 | Aceptado | PEN | 100.00 | 18.00 | 118.00",
			"F001 | 1 | @ | Aceptado | PEN | 100.00 | 18.00 | 118.00",
			"F001 | 2 | @ | Rechazado | PEN | 0.00 | 0.00 | 0.00",
			"F001 | 3 | @ | Anulado | PEN | 0.00 | 0.00 | 0.00",
			"F001 | 4 | @ | Aceptado | 3.752 | USD | 100.00 | 18.00 | 118.00",
			"FC01 | 1 | @ | Aceptado | PEN | -10.00 | -1.80 | -11.80 | F001-1",
			"FD01 | 1 | @ | Aceptado | PEN | 0.50 | 0.09 | 0.59 | F001-1",
			"PEN | 290.50 | 52.29 | 342.79",
			"USD | 100.00 | 18.00 | 118.00",
		}
		for i := range want {
			want[i] = strings.Replace(want[i], "@", buyerRUC+" | "+kept.Customer.Name, 1)
		}
		if diff := cmp.Diff(want, month.columns("Ventas", "Serie", "Número", "Doc. del cliente", "Cliente", "Estado", "Tipo de cambio",
			"Moneda", "Base gravada", "IGV", "Importe total", "Comprobante modificado")); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff([]string{
			"Factura | Aceptado | 1 | 118.00", "Factura | Anulado | 1 | 0.00", "Factura | Rechazado | 1 | 0.00", "Boleta de venta | Aceptado | 2 | 236.00",
			"Nota de crédito | Aceptado | 1 | -11.80", "Nota de débito | Aceptado | 1 | 0.59", "Total | 7 | 342.79",
			"Factura | Aceptado | 1 | 118.00", "Total | 1 | 118.00",
		}, month.columns("Resumen", "Comprobante", "Estado", "Cantidad", "Importe total")); diff != "" {
			t.Error(diff)
		}
	})
}

// holdsEachDownloadOnce compares the ZIP with what the API gives for each document.
func (e exported) holdsEachDownloadOnce(c caller) {
	want := map[string]bool{}
	for _, d := range c.documents("") {
		for link, folder := range map[string]string{d.Links.XML: "xml/", d.Links.CDR: "cdr/", d.Links.Self + "/cancellation/cdr": "cdr/"} {
			download := c.get(link)
			if download.status == http.StatusConflict {
				continue
			}
			_, name, _ := strings.Cut(download.is(http.StatusOK).header.Get("Content-Disposition"), "filename=")
			if want[folder+name] = true; e.file(folder+name) != download.body {
				e.t.Errorf("%s differs from its download", name)
			}
		}
	}
	summaries := len(e.names("cdr/R-"+demoRUC+"-RC-")) + len(e.names("cdr/R-"+demoRUC+"-RA-"))
	if summaries < 2 || len(e.names("resumenes/")) != summaries || len(e.File) != len(want)+summaries+1 {
		e.t.Errorf("the ZIP holds %q", e.names(""))
	}
}

func TestExportRefusals(t *testing.T) {
	in := newInstall(t)
	node := in.serve()
	c := node.demo()
	demo := decode[view.List[view.Company]](c.get("/v1/companies")).Data[0].ID
	other := c.createCompany(otherRUC).ID
	for _, query := range []string{"", "month=2027-01", "company_id=" + demo + "&month=2027-13", "company_id=" + demo + "&month=01/2027"} {
		c.get("/v1/exports?"+query).refused(http.StatusUnprocessableEntity, fault.FilterInvalid)
	}
	clerk := node.as(in.createKey("--company", other, "--read-only"))
	for _, outsider := range []caller{clerk, node.as(in.createKey("--account", "other"))} {
		outsider.get("/v1/exports?month=2027-01&company_id="+demo).refused(http.StatusNotFound, fault.NotFound)
	}
	if empty := clerk.export("month=2020-02"); len(empty.File) != 1 || len(empty.columns("Ventas", "Serie")) > 0 {
		t.Errorf("an empty month holds %q", empty.names(""))
	}
}
