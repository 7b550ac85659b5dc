package sunat

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

var xmlText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")

func appendElement(xml []byte, name, text string) []byte {
	return append(xml, "<"+name+">"+xmlText.Replace(text)+"</"+name+">"...)
}

func fileParameters(fileName string, signed []byte) []byte {
	parameters := append(appendElement(nil, "fileName", fileName+".zip"), "<contentFile>"...)
	parameters = base64.StdEncoding.AppendEncode(parameters, Zip(File{fileName + ".xml", signed}))
	return append(parameters, "</contentFile>"...)
}

func envelope(login Login, operation Operation, parameters []byte) *bytes.Reader {
	xml := append(make([]byte, 0, 1024+len(parameters)), `<?xml version="1.0" encoding="UTF-8"?>`+
		`<soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/" xmlns:ser="http://service.sunat.gob.pe"`+
		` xmlns:wsse="http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd">`+
		`<soapenv:Header><wsse:Security><wsse:UsernameToken>`...)
	xml = appendElement(xml, "wsse:Username", login.Username)
	xml = appendElement(xml, "wsse:Password", login.Password)
	xml = append(xml, "</wsse:UsernameToken></wsse:Security></soapenv:Header><soapenv:Body><ser:"+operation.wireName()+">"...)
	xml = append(xml, parameters...)
	return bytes.NewReader(append(xml, "</ser:"+operation.wireName()+"></soapenv:Body></soapenv:Envelope>"...))
}

// soapBody holds the texts of any reply's body.
type soapBody struct {
	isFault                bool
	faultCode, faultString string
	details                []string

	ticket, statusCode, statusMessage, content string
}

func (b *soapBody) take(path []string, text string) {
	if len(path) < 3 || path[0] != "Envelope" || path[1] != "Body" {
		return
	}
	name := path[len(path)-1]
	if path[2] == "Fault" {
		b.isFault = true
		switch {
		case slices.Contains(path, "detail") && text != "":
			b.details = append(b.details, text)
		case name == "faultcode":
			b.faultCode = text
		case name == "faultstring":
			b.faultString = text
		}
		return
	}
	switch name {
	case "ticket":
		b.ticket = text
	case "statusCode":
		b.statusCode = text
	case "statusMessage":
		b.statusMessage = text
	case "applicationResponse", "content", "document": // the last is eFact's
		b.content = text
	}
}

// maxTicketBytes is far above any ticket seen: SUNAT's have 15 digits, and an OSE's may be a UUID.
const maxTicketBytes = 200

// readSOAP ignores the HTTP status, because faults come with 200 as well as 500.
func (r *Reply) readSOAP(xml []byte) {
	var body soapBody
	if err := Walk(xml, r.charset, body.take); err != nil {
		r.Failure = "the reply is not SOAP: " + err.Error()
		return
	}
	if body.isFault {
		r.readFault(body)
		return
	}
	if len(body.ticket) <= maxTicketBytes {
		r.Ticket = body.ticket
	}
	r.Status, r.Message = normalCode(body.statusCode), body.statusMessage
	if r.Status != "0" { // only a CDR says that something was accepted
		r.Code = r.Status
	}
	switch {
	case body.content != "":
		r.readContent(body.content)
	case r.Ticket == "" && r.Code == "":
		r.Failure = "the reply holds no CDR, ticket or code"
	}
}

func (r *Reply) readContent(content string) {
	archive, err := DecodeBase64(content)
	if err != nil || !bytes.HasPrefix(archive, []byte("PK")) {
		// Beside a status such as 0127, SUNAT puts words where the ZIP would be.
		r.Message = cmp.Or(r.Message, content)
		if r.Code == "" {
			r.Failure = "the CDR is not a ZIP in base64"
		}
		return
	}
	cdr, err := ReadCDR(archive)
	if err != nil {
		r.Failure = "the CDR is unreadable: " + err.Error()
		return
	}
	r.CDRZip, r.CDR = archive, cdr
	r.Code, r.Message, r.Observations = cdr.Code, cdr.Message, cdr.Observations
}

// DecodeBase64 reads XML Schema's base64Binary, which may be wrapped and indented.
func DecodeBase64(text string) ([]byte, error) {
	return base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
}

// A number counts as a code only in these places: a ticket, a date or a
// time-out elsewhere in the text must never pass for a rejection.
var (
	codeInFaultCode   = regexp.MustCompile(`(?:^|:|Client\.|Server\.)(\d{1,4})$`)
	codeInFaultString = regexp.MustCompile(`^(\d{3,4})(?:$|\s+-\s|\s*[:|]\s)|\b(\d{4}) \(nodo:`)
)

func (r *Reply) readFault(body soapBody) {
	if match := codeInFaultCode.FindStringSubmatch(body.faultCode); match != nil {
		r.Code = normalCode(match[1])
	} else if match := codeInFaultString.FindStringSubmatch(body.faultString); match != nil {
		r.Code = normalCode(match[1] + match[2])
	}
	if r.Code == "" || r.Code == "0" {
		r.Code, r.Failure = "", "the fault has no code"
	}
	words := body.details
	if len(words) == 0 || body.faultString != "" && normalCode(body.faultString) == "" {
		words = slices.Insert(words, 0, body.faultString)
	}
	r.Message = strings.Join(words, " - ")
}
