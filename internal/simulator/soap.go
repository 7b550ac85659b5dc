package simulator

import (
	"context"
	"encoding/base64"
	"html"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"github.com/unavez/unavez/internal/sunat"
)

// request is a SOAP call of either service.
type request struct {
	operation          sunat.Operation
	hasSecurity        bool
	username, password string
	fileName, content  string
	ticket             string
	// consulted is as the caller wrote it, and may not be a valid name.
	consulted sunat.FileName
}

func (r *request) take(path []string, text string) {
	if len(path) < 3 || path[0] != "Envelope" {
		return
	}
	if path[1] == "Body" && len(path) == 3 {
		r.operation = sunat.Operation(path[2])
		return
	}
	switch path[1] + "/" + path[len(path)-1] {
	case "Header/UsernameToken":
		r.hasSecurity = true
	case "Header/Username":
		r.username = text
	case "Header/Password":
		r.password = text
	case "Body/fileName":
		r.fileName = text
	case "Body/contentFile":
		r.content = text
	case "Body/ticket":
		r.ticket = text
	case "Body/rucComprobante":
		r.consulted.RUC = text
	case "Body/tipoComprobante":
		r.consulted.Type = text
	case "Body/serieComprobante":
		r.consulted.Series = text
	case "Body/numeroComprobante":
		r.consulted.Digits = text
	}
}

// serveSOAP tells the services apart by what is asked, so that any path will do.
func (s service) serveSOAP(ctx context.Context, contentType string, body []byte) (response, error) {
	var r request
	_, parameters, _ := mime.ParseMediaType(contentType)
	if err := sunat.Walk(body, parameters["charset"], r.take); err != nil {
		return response{}, found("0200", "La solicitud no es SOAP: %.200s", err)
	}
	if r.operation == sunat.GetStatus && r.consulted != (sunat.FileName{}) {
		r.operation = sunat.ConsultStatus
	}
	if refusal := r.checkLogin(); refusal != nil {
		return response{}, refusal
	}
	switch r.operation {
	case sunat.SendBill:
		return s.serveBill(ctx, r)
	case sunat.SendSummary:
		return s.serveSummary(ctx, r)
	case sunat.GetStatus:
		return s.serveTicket(ctx, r.ticket)
	case sunat.ConsultStatus, sunat.GetStatusCDR:
		return s.serveConsult(ctx, r)
	}
	return response{}, found("0200", "Las operaciones son sendBill, sendSummary, getStatus y getStatusCdr")
}

var username = regexp.MustCompile(`^\d{11}(.+)$`)

// checkLogin does not compare the user's RUC with the file's: a provider sends for others.
func (r *request) checkLogin() *finding {
	user := username.FindStringSubmatch(r.username)
	switch {
	case !r.hasSecurity:
		return found("0101", "Falta el UsernameToken en la cabecera")
	case user == nil:
		return found("0103", "El usuario debe ser el RUC seguido del usuario SOL")
	case r.password == "", strings.EqualFold(user[1], "moddatos") && !strings.EqualFold(r.password, "moddatos"):
		return found("0102", "La clave no corresponde al usuario")
	}
	return nil
}

func element(name, text string) string {
	return "<" + name + ">" + html.EscapeString(text) + "</" + name + ">"
}

func binaryElement(name string, content []byte) string {
	return "<" + name + ">" + base64.StdEncoding.EncodeToString(content) + "</" + name + ">"
}

func envelope(status int, body string) response {
	return response{status, xmlType, `<?xml version="1.0" encoding="UTF-8"?>` +
		`<soap-env:Envelope xmlns:soap-env="http://schemas.xmlsoap.org/soap/envelope/"><soap-env:Header/><soap-env:Body>` +
		body + `</soap-env:Body></soap-env:Envelope>`}
}

func soapResult(operation sunat.Operation, content string) response {
	name := "br:" + string(operation) + "Response"
	return envelope(http.StatusOK, "<"+name+` xmlns:br="http://service.sunat.gob.pe">`+content+"</"+name+">")
}

func soapFault(f *finding) response {
	return envelope(http.StatusInternalServerError,
		"<soap-env:Fault>"+element("faultcode", "soap-env:Client."+f.code)+element("faultstring", strings.ToValidUTF8(f.message, "?"))+"</soap-env:Fault>")
}
