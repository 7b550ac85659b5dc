package sunat

import (
	"html"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/unavez/unavez/internal/storable"
)

// Operation names a call.
type Operation string

const (
	SendBill      Operation = "sendBill"
	SendSummary   Operation = "sendSummary"
	GetStatus     Operation = "getStatus"
	ConsultStatus Operation = "consultStatus"
	GetStatusCDR  Operation = "getStatusCdr"
	Validate      Operation = "validity"
)

// Operations lists every call.
var Operations = []Operation{SendBill, SendSummary, GetStatus, ConsultStatus, GetStatusCDR, Validate}

// wireName undoes our one renaming: both SOAP services have a getStatus.
func (o Operation) wireName() string {
	if o == ConsultStatus {
		return string(GetStatus)
	}
	return string(o)
}

// Bounds on what is kept of a reply.
const (
	maxRawBytes     = 64 << 10
	maxMessageBytes = 4 << 10
)

// Reply is all that a call brought back. Its texts are valid UTF-8 without NUL
// and hold none of the login's secrets, so they can be stored and shown.
type Reply struct {
	Operation Operation
	// HTTPStatus is 0 if no response came.
	HTTPStatus int
	// Raw is the body, cut at 64 KiB.
	Raw string
	// Failure says why nothing, or not everything, could be read.
	Failure string
	// NeverSent is true only if the request certainly did not leave.
	NeverSent bool

	// Code is "0" or four digits, from the CDR if there is one, and empty if none was given.
	Code    string
	Message string
	// Status is a query's own answer: a statusCode in Code's form, or the validity API's estadoCp.
	Status       string
	Observations []string
	Ticket       string
	// CDRZip is the archive as received, and CDR what it says. Neither is set without the other.
	CDRZip []byte
	CDR    *CDR

	// charset is what Content-Type says.
	charset string
}

// normalCode returns "0" or four digits, or "" for what is not a code.
func normalCode(text string) string {
	number, err := strconv.ParseUint(text, 10, 16)
	switch {
	case err != nil || number > 9999:
		return ""
	case number == 0:
		return "0"
	default:
		return strconv.FormatUint(10000+number, 10)[1:]
	}
}

// keep sets Raw, and makes every text safe to store.
func (r *Reply) keep(body []byte, secrets ...string) {
	safe := func(text string, limit int) string {
		for _, secret := range secrets {
			text = scrub(text, secret)
		}
		return storable.Clip(text, limit)
	}
	r.Raw = safe(string(body), maxRawBytes)
	r.Failure = safe(r.Failure, maxMessageBytes)
	r.Message = safe(r.Message, maxMessageBytes)
	for i, observation := range r.Observations {
		r.Observations[i] = safe(observation, maxMessageBytes)
	}
	if r.CDR != nil {
		r.CDR.Message = r.Message
	}
}

const redacted = "[redacted]"

// scrub removes a secret that a server has echoed.
func scrub(text, secret string) string {
	if secret == "" || text == "" {
		return text
	}
	quoted := strconv.Quote(secret)
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(secret) // empty if there is no such spelling
	for _, spelling := range []string{secret, url.QueryEscape(secret), quoted[1 : len(quoted)-1], latin1} {
		if spelling == "" {
			continue
		}
		// A fault that quotes our request has escaped the secret twice.
		once := html.UnescapeString(text)
		for _, reading := range []string{once, html.UnescapeString(once)} {
			if strings.Count(reading, spelling) > strings.Count(text, spelling) {
				text = reading
			}
		}
		text = strings.ReplaceAll(text, spelling, redacted)
	}
	return text
}
