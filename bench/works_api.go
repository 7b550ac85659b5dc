package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/internal/receipt"
)

// warmUp fills caches and pools before a load is timed.
const warmUp = 300 * time.Millisecond

// steady warms a request up, and returns the part that times it.
func (s *server) steady(workers int, request func(c *rig.Conn, n int) ([]byte, error)) (timedPart, error) {
	_, err := s.Load(workers, rig.During(warmUp), request)
	return func() (rig.Timing, error) { return s.Load(workers, rig.During(s.span), request) }, err
}

func issuing(workers, lines int) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		return s.steady(workers, posting("/v1/documents", rig.NewSales("factura", lines)))
	}
}

// issuingForCompanies gives each sale to any of some new companies.
func issuingForCompanies(count int) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		for n, added := 0, 0; added < count; n++ {
			ruc := fmt.Sprintf("201%08d", n)
			if !receipt.ValidRUC(ruc) {
				continue
			}
			added++
			_, err := s.Conns[0].Post("/v1/companies", `{"ruc":"`+ruc+`","legal_name":"EMPRESA DE PRUEBA S.A.C.",
				"address":{"street":"Av. Ejemplo 123","ubigeo":"150101","district":"Lima","province":"Lima","department":"Lima"}}`)
			if err != nil {
				return nil, err
			}
		}
		companies, err := s.List("/v1/companies?limit=" + strconv.Itoa(count))
		if err != nil {
			return nil, err
		}
		bodies := rig.NewSales("factura", 5)
		return s.steady(rig.Clients, func(c *rig.Conn, n int) ([]byte, error) {
			return c.Post("/v1/documents", `{"company_id":"`+companies[rand.N(count)].ID+`",`+bodies.Body(n, rig.FreshName())[1:])
		})
	}
}

func previewing(lines int) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		return s.steady(rig.Clients, posting("/v1/documents/preview", rig.NewSales("factura", lines)))
	}
}

func posting(path string, bodies rig.Sales) func(*rig.Conn, int) ([]byte, error) {
	return func(c *rig.Conn, n int) ([]byte, error) { return c.Post(path, bodies.Body(n, rig.FreshName())) }
}

func replaying(s *server) (timedPart, error) {
	const keys = 1000
	bodies := rig.NewSales("factura", 5)
	send := func(c *rig.Conn, n int) ([]byte, error) {
		name := "sale-" + strconv.Itoa(n%keys)
		return c.Do(http.MethodPost, "/v1/documents", name, bodies.Body(n%keys, name))
	}
	if _, err := s.Load(rig.Clients, rig.Times(keys), send); err != nil {
		return nil, err
	}
	return s.steady(rig.Clients, send)
}

func crediting(s *server) (timedPart, error) {
	originals, err := s.Seed(2000, rig.NewSales("factura", 5))
	return func() (rig.Timing, error) {
		return s.Load(rig.Clients, rig.Times(len(originals)), func(c *rig.Conn, n int) ([]byte, error) {
			return c.Post("/v1/documents", `{"type":"credit_note","reference":{"document_id":"`+originals[n].ID+`"},"reason_code":"01","reason":"Anulación"}`)
		})
	}, err
}

// reading goes round a number of documents. The server keeps nothing that it renders.
func reading(count, lines int, path func(rig.Identified) string) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		documents, err := s.Seed(count, rig.NewSales("factura", lines))
		if err != nil {
			return nil, err
		}
		return s.steady(rig.Clients, func(c *rig.Conn, n int) ([]byte, error) { return c.Get(path(documents[n%count])) })
	}
}

func documentPath(suffix string) func(rig.Identified) string {
	return func(d rig.Identified) string { return "/v1/documents/" + d.ID + suffix }
}
