// Package simulator plays SUNAT offline: billService, billConsultService and
// the validity API, over a register kept in the database.
//
// A scope has its own register and faults, so tenants that test one RUC never meet.
package simulator

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// URLs are the addresses to give a client that uses Transport. No resolver knows their host.
var URLs = URLsAt("http://simulator.invalid")

// URLsAt returns the addresses of a Handler served at an origin such as http://127.0.0.1:8081.
func URLsAt(origin string) sunat.URLs {
	return sunat.URLs{
		Bill:     origin + "/ol-ti-itcpfegem/billService",
		Consult:  origin + "/ol-it-wsconscpegem/billConsultService",
		Token:    origin + "/v1/clientesextranet/{client_id}/oauth2/token/",
		Validity: origin + "/v1/contribuyente/contribuyentes/{ruc}/validarcomprobante",
	}
}

// Simulator keeps no state in memory, so any number of them can share a database.
type Simulator struct {
	db  *store.DB
	now func() time.Time
	// readers has a place for each core: a parsed document takes some 20 times its
	// size, and reading more at once would be no faster.
	readers *semaphore.Weighted
}

func New(db *store.DB, now func() time.Time) *Simulator {
	return &Simulator{db, now, semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))}
}

// Handler serves a scope to any SOAP client, and takes its faults at FaultsPath.
func (s *Simulator) Handler(scope string) http.Handler {
	return http.NewCrossOriginProtection().Handler(service{Simulator: s, scope: scope})
}

// Transport reaches a scope without a socket. Its validity API needs no token.
func (s *Simulator) Transport(scope string) http.RoundTripper {
	return service{Simulator: s, scope: scope, builtIn: true}
}

// State returns Accepted, Rejected or Cancelled for a document's file name, or
// "" if the register lacks it.
func (s *Simulator) State(ctx context.Context, scope, fileName string) (receipt.Status, error) {
	name, _ := sunat.ParseFileName(fileName)
	entry, err := s.db.Read(ctx).SimulatedDocument(scope, name.Unpadded())
	return entry.State, err
}

// service is the simulator as one scope sees it.
type service struct {
	*Simulator
	scope   string
	builtIn bool
}

type response struct {
	status      int
	contentType string
	body        string
}

const (
	xmlType  = "text/xml; charset=utf-8"
	jsonType = "application/json"
	// maxRequestBytes holds the largest file's ZIP even if that is not compressed.
	maxRequestBytes = 2 * maxFileBytes
)

// The two faults that are not a response.
var (
	errDown = &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("the simulator is down, as it was told to be")}
	errLost = &net.OpError{Op: "read", Net: "tcp", Err: errors.New("the simulator lost the reply, as it was told to")}
)

func (s service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := s.respond(r)
	if errors.Is(err, errDown) {
		answer = gatewayPage(http.StatusServiceUnavailable)
	} else if err != nil {
		panic(http.ErrAbortHandler) // net/http's way to cut a connection
	}
	w.Header().Set("Content-Type", answer.contentType)
	w.WriteHeader(answer.status)
	io.WriteString(w, answer.body)
}

func (s service) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	answer, err := s.respond(r)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: answer.status, Header: http.Header{"Content-Type": {answer.contentType}}, Request: r,
		Body: io.NopCloser(strings.NewReader(answer.body)), ContentLength: int64(len(answer.body)),
	}, nil
}

// respond fails only with errDown, errLost or the context's error.
func (s service) respond(r *http.Request) (response, error) {
	answer, err := s.route(r)
	refusal, isRefusal := errors.AsType[*finding](err)
	switch {
	case r.Context().Err() != nil:
		return response{}, r.Context().Err()
	case isRefusal:
		return soapFault(refusal), nil
	case err == nil, errors.Is(err, errDown), errors.Is(err, errLost):
		return answer, err
	}
	slog.ErrorContext(r.Context(), "the simulator failed", "error", err)
	return soapFault(found("0138", "El simulador no pudo usar su base de datos")), nil
}

func (s service) route(r *http.Request) (response, error) {
	if r.Method == http.MethodGet && strings.HasPrefix(strings.ToLower(r.URL.RawQuery), "wsdl") {
		return describe(r)
	}
	if r.Method != http.MethodPost || r.Body == nil {
		return response{http.StatusMethodNotAllowed, "text/plain; charset=utf-8", "This is the simulated SUNAT. POST a SOAP request, or GET ?wsdl.\n"}, nil
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxRequestBytes))
	if err != nil {
		return response{}, found("0156", "La solicitud llegó incompleta o pasa de %d bytes", maxRequestBytes)
	}
	switch path := strings.TrimSuffix(r.URL.Path, "/"); {
	case path == FaultsPath:
		return s.takeFaults(body)
	case strings.HasSuffix(path, "/oauth2/token"):
		return s.grantToken(body)
	case strings.HasSuffix(path, "/validarcomprobante"):
		return s.serveValidity(r.Context(), r.Header.Get("Authorization"), body)
	default:
		return s.serveSOAP(r.Context(), r.Header.Get("Content-Type"), body)
	}
}

func (s service) today() receipt.Date { return receipt.DateOf(s.now()) }
