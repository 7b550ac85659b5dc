package mail

import (
	"bytes"
	"cmp"
	"fmt"
	netmail "net/mail"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// compose writes the mail for a document, with its PDF and XML.
func (q *Queue) compose(read store.Queries, d *store.Document) (*gomail.Msg, error) {
	frozen, err := d.Receipt()
	if err != nil {
		return nil, err
	}
	printed, err := q.View.PDF(read, d, pdf.A4)
	if err != nil {
		return nil, err
	}
	signed, err := view.XML(read, d)
	if err != nil {
		return nil, err
	}
	seller := cmp.Or(frozen.Issuer.TradeName, frozen.Issuer.LegalName)
	subject := fmt.Sprintf("%s %s de %s", spanish.Title(d.Type), d.Label(), seller)
	body := letter(frozen, q.View.BuyerURL(d.ID))
	if d.Tenant.Environment() == store.Test {
		subject, body = "[PRUEBA] "+subject, "Este comprobante es de prueba y no tiene valor tributario.\n\n"+body
	}

	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(&netmail.Address{Name: cmp.Or(q.From.Name, seller), Address: q.From.Address})
	message.ToMailAddress(&netmail.Address{Address: d.MailTo})
	message.Subject(subject)
	message.SetDateWithValue(q.Now().In(receipt.Lima))
	// The same id on every attempt lets a mailbox drop a repeat.
	message.SetMessageIDWithValue(d.ID + q.From.Address[strings.LastIndexByte(q.From.Address, '@'):])
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(gomail.TypeTextPlain, body)
	for _, file := range []view.File{printed, signed} {
		message.AttachReadSeeker(file.Name, bytes.NewReader(file.Content), gomail.WithFileContentType(gomail.ContentType(file.MediaType)))
	}
	return message, nil
}

func letter(d *receipt.Document, link string) string {
	greeting := "Hola:"
	if d.Customer != nil && d.Customer.Name != "" {
		greeting = "Hola, " + d.Customer.Name + ":"
	}
	return fmt.Sprintf(`%s

%s (RUC %s) le envía su comprobante electrónico, aceptado por la SUNAT.

%s %s
Fecha de emisión: %s
Importe total: %s

Adjuntamos el PDF y el XML. También puede verlo y descargarlo aquí:
%s

Este es un mensaje automático. Si tiene alguna consulta, comuníquese con el emisor.
`, greeting, d.Issuer.LegalName, d.Issuer.RUC, spanish.Title(d.Type), d.Label(), spanish.Date(d.IssueDate),
		spanish.Money(d.Currency, d.Totals.Payable), link)
}
