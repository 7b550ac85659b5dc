package view

import (
	"mime"
	"net/http"
	"strconv"

	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/store"
)

// Media types of the files that callers download.
const (
	XMLType = "application/xml"
	ZIPType = "application/zip"
	PDFType = "application/pdf"
)

// File is a download under SUNAT's name for it.
type File struct {
	Name      string
	MediaType string
	Content   []byte
}

// Send writes the file as a response. A browser shows a PDF and saves the rest.
func (f File) Send(w http.ResponseWriter) {
	disposition := "attachment"
	if f.MediaType == PDFType {
		disposition = "inline"
	}
	w.Header().Set("Content-Type", f.MediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": f.Name}))
	w.Header().Set("Content-Length", strconv.Itoa(len(f.Content)))
	_, _ = w.Write(f.Content) // a client that has gone needs no answer
}

// XML returns a document's signed bytes.
func XML(q store.Queries, d *store.Document) (File, error) {
	xml, err := q.DocumentXML(d)
	return File{d.FileName() + ".xml", XMLType, xml}, err
}

// PDF prints a document as it was issued, marked with its present status.
func (r Renderer) PDF(q store.Queries, d *store.Document, format pdf.Format) (File, error) {
	frozen, err := d.Receipt()
	if err != nil {
		return File{}, err
	}
	logo, err := q.Logo(d.LogoID)
	if err != nil {
		return File{}, err
	}
	content, err := pdf.Render(pdf.Receipt{
		Document: frozen, Hash: d.Hash, Status: d.State.Status(), Test: d.Tenant.Environment() == store.Test,
		Logo: logo, URL: r.BuyerURL(d.ID),
	}, format)
	return File{d.FileName() + ".pdf", PDFType, content}, err
}
