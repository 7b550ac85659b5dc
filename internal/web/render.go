package web

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"embed"
	"html/template"
	"net/http"
	"strconv"
	"sync"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// The pages have no inline script or style, so none can be injected.
const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed templates
var templateFiles embed.FS

// templates are parsed on first use, so that other commands do not wait for them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(wordFuncs).Funcs(fieldFuncs).Funcs(template.FuncMap{
		"asset": assetPath, "newKey": rand.Text, "documentPath": documentPath, "companyPath": companyPath, "seriesPath": seriesPath,
	}).ParseFS(templateFiles, "templates/*.html"))
})

var wordFuncs = template.FuncMap{
	"address": spanish.Address, "attention": spanish.Attention, "buyer": spanish.Buyer,
	"change": spanish.Change, "count": spanish.Count, "date": spanish.Date, "day": receipt.DateOf, "idType": spanish.IDType,
	"instant": spanish.Instant, "money": spanish.Money, "name": spanish.Name, "items": items,
	"documentAttention": spanish.DocumentAttention, "verdict": spanish.Verdict,
	"status": spanish.Status, "title": spanish.Title, "totals": spanish.Totals, "typeName": spanish.TypeName,
}

// page is what every template gets.
type page[T any] struct {
	*visit
	Title string
	Data  T
}

// render answers with a template. Its status is that of the form's refusal, if there is one.
func render[T any](v *visit, name, title string, data T) error {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name+".html", page[T]{v, title, data}); err != nil {
		return err
	}
	header := v.response.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(html.Len()))
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Frame-Options", "DENY")
	v.response.WriteHeader(cmp.Or(v.Form.Refusal.status, http.StatusOK))
	_, _ = html.WriteTo(v.response) // a browser that has gone needs no answer
	return nil
}
