package api

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func mailRoute() route {
	return get(route{
		path: "/v1/documents/{id}/mail", name: "getDocumentMail", summary: "See how the mail to the buyer went",
	}, ofDocument(getMail))
}

func getMail(c *call, document *store.Document) (view.Mail, error) {
	mail, err := c.read().Mail(document.ID)
	if err != nil {
		return view.Mail{}, err
	}
	if mail == nil {
		return view.Mail{}, fault.New(fault.NotFound,
			"This document has no mail. One is sent to customer.email once SUNAT accepts it, if the server was set to mail in this environment.")
	}
	return view.MailOf(document, mail), nil
}
