// Package sunat speaks to SUNAT or an OSE, and says what each reply means.
//
// No call returns an error: whatever happened, a failure included, is in the
// Reply, and Meaning turns it into an Outcome.
package sunat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"sync/atomic"

	"github.com/unavez/unavez/internal/receipt"
)

// SUNAT's own addresses. Beta has billService alone.
const (
	ProductionBillURL     = "https://e-factura.sunat.gob.pe/ol-ti-itcpfegem/billService"
	ProductionConsultURL  = "https://e-factura.sunat.gob.pe/ol-it-wsconscpegem/billConsultService"
	ProductionTokenURL    = "https://api-seguridad.sunat.gob.pe/v1/clientesextranet/{client_id}/oauth2/token/"
	ProductionValidityURL = "https://api.sunat.gob.pe/v1/contribuyente/contribuyentes/{ruc}/validarcomprobante"
	BetaBillURL           = "https://e-beta.sunat.gob.pe/ol-ti-itcpfegem-beta/billService"
)

// maxReplyBytes leaves room for the largest CDR, compressed.
const maxReplyBytes = 1 << 20

// URLs say where each service is. Token may hold {client_id}, and Validity {ruc}.
type URLs struct{ Bill, Consult, Token, Validity string }

// Login is what SUNAT knows a sender by.
type Login struct {
	// Username is the RUC and the SOL user, joined.
	Username, Password string
	// ClientID and ClientSecret open the validity API. Without them it is asked with no token.
	ClientID, ClientSecret string
}

// Client is cheap to make for each call. The context of a call bounds its time.
type Client struct {
	HTTP  *http.Client
	URLs  URLs
	Login Login
	// Tokens is shared among clients, and needed only with a ClientID.
	Tokens *Tokens
}

// SendBill sends a signed document. The file name has no extension.
func (c Client) SendBill(ctx context.Context, fileName string, signed []byte) Reply {
	return c.call(ctx, c.URLs.Bill, SendBill, fileParameters(fileName, signed))
}

// SendSummary sends a signed daily summary or comunicación de baja, for a ticket.
func (c Client) SendSummary(ctx context.Context, fileName string, signed []byte) Reply {
	return c.call(ctx, c.URLs.Bill, SendSummary, fileParameters(fileName, signed))
}

// GetStatus asks what became of a summary.
func (c Client) GetStatus(ctx context.Context, ticket string) Reply {
	return c.call(ctx, c.URLs.Bill, GetStatus, appendElement(nil, "ticket", ticket))
}

// ConsultStatus asks what SUNAT holds under a number of an F series, whoever sent it.
func (c Client) ConsultStatus(ctx context.Context, ruc string, name receipt.Name) Reply {
	return c.call(ctx, c.URLs.Consult, ConsultStatus, consultParameters(ruc, name))
}

// GetStatusCDR fetches the CDR of a number of an F series.
func (c Client) GetStatusCDR(ctx context.Context, ruc string, name receipt.Name) Reply {
	return c.call(ctx, c.URLs.Consult, GetStatusCDR, consultParameters(ruc, name))
}

func consultParameters(ruc string, name receipt.Name) []byte {
	parameters := appendElement(nil, "rucComprobante", ruc)
	parameters = appendElement(parameters, "tipoComprobante", name.Type.Code())
	parameters = appendElement(parameters, "serieComprobante", name.Series)
	return appendElement(parameters, "numeroComprobante", strconv.FormatInt(name.Number, 10))
}

func (c Client) call(ctx context.Context, url string, operation Operation, parameters []byte) Reply {
	header := http.Header{
		"Content-Type": {"text/xml; charset=utf-8"},
		// SUNAT documents this spelling, which Header.Set would change.
		"SOAPAction": {`"urn:` + operation.wireName() + `"`},
	}
	reply, body := c.post(ctx, operation, url, header, envelope(c.Login, operation, parameters))
	if reply.Failure == "" {
		reply.readSOAP(body)
	}
	reply.keep(body, c.Login.Password)
	return reply
}

// post returns as much of the body as arrived, even when it reports a failure.
func (c Client) post(ctx context.Context, operation Operation, url string, header http.Header, content io.Reader) (Reply, []byte) {
	reply := Reply{Operation: operation}
	var sought, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, content)
	if err != nil {
		reply.Failure, reply.NeverSent = err.Error(), true
		return reply, nil
	}
	request.Header = header
	// A redirect would carry the password to an address that nobody chose.
	client := *c.HTTP
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if err != nil {
		failed, isNetwork := errors.AsType[*net.OpError](err)
		reply.Failure = err.Error()
		reply.NeverSent = !connected.Load() && (sought.Load() || isNetwork && failed.Op == "dial")
		return reply, nil
	}
	defer response.Body.Close()
	reply.HTTPStatus = response.StatusCode
	_, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	reply.charset = parameters["charset"]
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		reply.Failure = "the reply was cut short: " + err.Error()
	} else if len(body) > maxReplyBytes {
		reply.Failure = fmt.Sprintf("the reply is longer than %d bytes", maxReplyBytes)
	}
	return reply, body
}
