package delivery

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// wire lies between delivery and the simulator. It fails the test if one name is ever sent with two sets of bytes.
type wire struct {
	t     testing.TB
	sunat http.RoundTripper
	// meddle may answer a call itself, or do things around passing it on.
	meddle func(file string, pass exchange) (*http.Response, error)

	mutex sync.Mutex
	calls int
	sent  map[string]string
}

type exchange func() (*http.Response, error)

var errUnreachable = &net.OpError{Op: "dial", Err: errors.New("unreachable")}

func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	// file is empty for a call that sends none.
	file := strings.TrimSuffix(between(body, "<fileName>", "<"), ".zip")
	pass := func() (*http.Response, error) { return w.sunat.RoundTrip(request) }
	var response *http.Response
	if w.meddle == nil {
		response, err = pass()
	} else {
		response, err = w.meddle(file, pass)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.calls++
	if failure, ok := errors.AsType[*net.OpError](err); file != "" && (!ok || failure.Op != "dial") {
		digest := sha256.Sum256([]byte(between(body, "<contentFile>", "<")))
		if earlier, ok := w.sent[file]; ok && earlier != string(digest[:]) {
			w.t.Errorf("%s was sent with two sets of bytes", file)
		}
		w.sent[file] = string(digest[:])
	}
	return response, err
}

func between(text []byte, start, end string) string {
	_, rest, _ := bytes.Cut(text, []byte(start))
	inner, _, _ := bytes.Cut(rest, []byte(end))
	return string(inner)
}

// soapFault is a refusal that the simulator never saw.
func soapFault(code, message string) (*http.Response, error) {
	body := fmt.Sprintf(`<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><s:Fault>`+
		`<faultcode>s:Client.%s</faultcode><faultstring>%s</faultstring></s:Fault></s:Body></s:Envelope>`, code, message)
	return &http.Response{StatusCode: http.StatusInternalServerError, Body: io.NopCloser(strings.NewReader(body))}, nil
}

// loseReply lets SUNAT process a call, and then cuts the connection.
func loseReply(pass exchange) (*http.Response, error) {
	if response, err := pass(); err == nil {
		response.Body.Close()
	}
	return nil, io.ErrUnexpectedEOF
}
