package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/client"
	"github.com/unavez/unavez/internal/receipt"
)

// browsing has one person load a dashboard page again and again.
func browsing(path func(rig.Identified) string) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		documents, err := s.Seed(batchSize, rig.NewSales("factura", 5))
		if err == nil {
			err = s.SignIn(s.Key)
		}
		if err != nil {
			return nil, err
		}
		return s.steady(1, func(c *rig.Conn, n int) ([]byte, error) { return c.Get(path(documents[n%batchSize])) })
	}
}

func issuingByClient(s *server) (timedPart, error) {
	unavez, err := client.New(s.URL, s.Key)
	bodies := rig.NewSales("factura", 5)
	return func() (rig.Timing, error) {
		return rig.Repeat(rig.Clients, rig.During(s.span), func(_, n int) error {
			_, err := unavez.IssueJSON(context.Background(), []byte(bodies.Body(n, rig.FreshName())))
			return err
		})
	}, err
}

func issuingByCommand(s *server) (timedPart, error) {
	bodies := rig.NewSales("factura", 5)
	return func() (rig.Timing, error) {
		return rig.Repeat(1, rig.During(s.span), func(_, n int) error {
			file := filepath.Join(s.Folder, strconv.Itoa(n)+".json")
			if err := os.WriteFile(file, []byte(bodies.Body(n, rig.FreshName())), 0o600); err != nil {
				return err
			}
			return s.run("issue", file, "--url", s.URL, "--api-key", s.Key, "--out", "receipts")
		})
	}, nil
}

func exporting(s *server) (timedPart, error) {
	id, err := s.companyID()
	if err != nil {
		return nil, err
	}
	return whole(batchSize, func() error {
		_, err := s.Conns[0].Get("/v1/exports?company_id=" + id + "&month=" + time.Now().In(receipt.Lima).Format("2006-01"))
		return err
	}), s.issueAccepted(rig.NewSales("factura", 5))
}

// running times an operator's command on a database of accepted documents.
func running(args ...string) func(*server) (timedPart, error) {
	return func(s *server) (timedPart, error) {
		return whole(batchSize, func() error { return s.run(args...) }), s.issueAccepted(rig.NewSales("factura", 5))
	}
}

func (s *server) run(args ...string) error {
	if output, err := s.Command(args...).CombinedOutput(); err != nil {
		return fmt.Errorf("unavez %s: %w\n%s", args[0], err, output)
	}
	return nil
}
