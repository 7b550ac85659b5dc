package sunat

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
)

const (
	ruc         = "20000000001"
	facturaFile = ruc + "-01-F001-7"
	boletaFile  = ruc + "-03-B001-7"
	summaryFile = ruc + "-RC-20270102-1"
)

var (
	factura = receipt.Name{Type: receipt.Factura, Series: "F001", Number: 7}
	noon    = time.Date(2027, 1, 2, 12, 0, 0, 0, receipt.Lima)
)

func serve(t *testing.T, handler http.HandlerFunc) Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Client{
		HTTP:  server.Client(),
		URLs:  URLs{server.URL + "/bill", server.URL + "/consult", server.URL + "/token/{client_id}", server.URL + "/validity/{ruc}"},
		Login: Login{Username: ruc + "USUARIO", Password: `c&l<a"v'e ñ`},
	}
}

func answering(t *testing.T, status int, body string) Client {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		io.WriteString(w, body)
	})
}

func read(operation Operation, body string) Reply {
	reply := Reply{Operation: operation, HTTPStatus: http.StatusOK}
	if operation == Validate {
		reply.readValidity([]byte(body))
	} else {
		reply.readSOAP([]byte(body))
	}
	reply.keep([]byte(body))
	return reply
}

func soap(body string) string {
	return `<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>` + body + `</e:Body></e:Envelope>`
}

func faultOf(code, text string) string {
	return soap("<e:Fault><faultcode>" + code + "</faultcode><faultstring>" + text + "</faultstring></e:Fault>")
}

func coded(code string) string { return faultOf("e:Client."+code, "texto") }

// testCDR writes a CDR. What is left empty is that of facturaFile, answered at noon.
type testCDR struct{ file, label, code, party, hash, clock, extra string }

func (c testCDR) xml() string {
	or := func(text, usual string) string {
		if text == "" {
			return usual
		}
		return text
	}
	return fmt.Sprintf(`<ApplicationResponse><ResponseDate>2027-01-02</ResponseDate><ResponseTime>%s</ResponseTime><DocumentResponse>
		<Response><ReferenceID>%s</ReferenceID><ResponseCode>%s</ResponseCode><Description>texto</Description>%s</Response>
		<DocumentReference><Attachment><ExternalReference><DocumentHash>%s</DocumentHash></ExternalReference></Attachment></DocumentReference>
		<RecipientParty><PartyIdentification><ID>%s</ID></PartyIdentification></RecipientParty></DocumentResponse></ApplicationResponse>`,
		or(c.clock, "12:00:00"), or(c.label, "F001-7"), or(c.code, "0"), c.extra, c.hash, or(c.party, "6-20100070970"))
}

func (c testCDR) zip() []byte {
	if c.file == "" {
		c.file = facturaFile
	}
	return Zip(File{Name: "dummy/"}, File{"R-" + c.file + ".xml", []byte(c.xml())})
}

func (c testCDR) in(element string) string {
	return "<" + element + ">" + base64.StdEncoding.EncodeToString(c.zip()) + "</" + element + ">"
}

func (c testCDR) sent() string {
	return soap("<sendBillResponse>" + c.in("applicationResponse") + "</sendBillResponse>")
}

func (c testCDR) fetched() string { return status("0004", c.in("content")) }

func status(code, content string) string {
	return soap("<getStatusResponse><status>" + content + "<statusCode>" + code + "</statusCode></status></getStatusResponse>")
}
