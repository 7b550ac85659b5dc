package main

import (
	"net/http"
	"strconv"
	"time"
)

// warmUp fills caches and pools before a load is timed.
const warmUp = 300 * time.Millisecond

// steady warms a request up, and returns the part that times it.
func (s *server) steady(workers int, request func(c *conn, n int) ([]byte, error)) (timedPart, error) {
	_, err := s.load(workers, during(warmUp), request)
	return func() (timing, error) { return s.load(workers, during(s.span), request) }, err
}

func issuing(workers, lines int) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		return s.steady(workers, posting("/v1/documents", newSales("factura", lines)))
	}
}

func previewing(lines int) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		return s.steady(clients, posting("/v1/documents/preview", newSales("factura", lines)))
	}
}

func posting(path string, bodies sales) func(*conn, int) ([]byte, error) {
	return func(c *conn, n int) ([]byte, error) { return c.post(path, bodies.body(n, freshName())) }
}

func replaying(s *server) (timedPart, error) {
	const keys = 1000
	bodies := newSales("factura", 5)
	send := func(c *conn, n int) ([]byte, error) {
		name := "sale-" + strconv.Itoa(n%keys)
		return c.do(http.MethodPost, "/v1/documents", name, bodies.body(n%keys, name))
	}
	if _, err := s.load(clients, times(keys), send); err != nil {
		return nil, err
	}
	return s.steady(clients, send)
}

func crediting(s *server) (timedPart, error) {
	originals, err := s.seed(2000, newSales("factura", 5))
	return func() (timing, error) {
		return s.load(clients, times(len(originals)), func(c *conn, n int) ([]byte, error) {
			return c.post("/v1/documents", `{"type":"credit_note","reference":{"document_id":"`+originals[n].ID+`"},"reason_code":"01","reason":"Anulación"}`)
		})
	}, err
}

// reading goes round a number of documents. The server keeps nothing that it renders.
func reading(count, lines int, path func(identified) string) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		documents, err := s.seed(count, newSales("factura", lines))
		if err != nil {
			return nil, err
		}
		return s.steady(clients, func(c *conn, n int) ([]byte, error) { return c.get(path(documents[n%count])) })
	}
}

func documentPath(suffix string) func(identified) string {
	return func(d identified) string { return "/v1/documents/" + d.ID + suffix }
}
