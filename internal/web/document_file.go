package web

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func sendFile(v *visit, d *store.Document) (err error) {
	var file view.File
	switch name := v.request.PathValue("file"); name {
	case "pdf":
		file, err = v.View.PDF(v.read(), d, pdf.A4)
	case string(pdf.Ticket80), string(pdf.Ticket58):
		file, err = v.View.PDF(v.read(), d, pdf.Format(name))
	case "xml":
		file, err = view.XML(v.read(), d)
	case "cdr":
		file, err = view.CDR(v.read(), d)
	case "cdr-anulacion":
		file, err = view.CancellationCDR(v.read(), d)
	default:
		err = fault.Missing("file")
	}
	if err == nil {
		file.Send(v.response)
	}
	return err
}
