package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/internal/receipt"
)

const (
	warmUp = time.Second
	// expiredPerSecond is more than the purge can delete.
	expiredPerSecond = 6000
)

// measureIssuing compares the rate on this site with that on an empty one, in interleaved rounds.
func (s *site) measureIssuing() error {
	empty, err := s.lab.Start(rig.Setup{Postgres: s.Cluster != nil})
	if err != nil {
		return err
	}
	defer empty.Close()
	if err := empty.Halt(); err != nil {
		return err
	}
	var calm, busy []float64
	for range s.rounds {
		before, errBefore := s.rateOnEmpty(empty)
		full, errFull := s.rateHere(func(context.Context) error { return nil })
		disturbed, errDisturbed := s.rateWhilePurging()
		after, errAfter := s.rateOnEmpty(empty)
		if err := errors.Join(errBefore, errFull, errDisturbed, errAfter); err != nil {
			return err
		}
		log.Printf("documents a second: %.0f and %.0f empty, %.0f full, %.0f while purging and exporting", before, after, full, disturbed)
		calm, busy = append(calm, 200*full/(before+after)), append(busy, 200*disturbed/(before+after))
	}
	atLeast("Issuing, against an empty database", median(calm), 80, "%")
	atLeast("The same while keys are purged and a month is exported", median(busy), 80, "%")
	return nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// rate has a key's company issue 5-line facturas from all clients.
func (s *site) rate(on *rig.Server, key string) (float64, error) {
	bodies := rig.NewSales("factura", 5)
	issue := func(c *rig.Conn, n int) ([]byte, error) {
		return c.Post("/v1/documents", bodies.Body(n, rig.FreshName()))
	}
	if err := on.Connect(rig.Bearer(key)); err != nil {
		return 0, err
	}
	if _, err := on.Load(rig.Clients, rig.During(warmUp), issue); err != nil {
		return 0, err
	}
	timed, err := on.Load(rig.Clients, rig.During(s.span), issue)
	return timed.Rate(), err
}

func (s *site) rateOnEmpty(empty *rig.Server) (float64, error) {
	if err := empty.Serve(rig.APIOnly.Flags...); err != nil {
		return 0, err
	}
	rate, err := s.rate(empty, empty.Key)
	return rate, errors.Join(err, empty.Halt())
}

func (s *site) rateHere(meanwhile func(context.Context) error) (float64, error) {
	if err := s.Serve(rig.APIOnly.Flags...); err != nil {
		return 0, err
	}
	ctx, stop := context.WithCancel(context.Background())
	var others errgroup.Group
	others.Go(func() error { return meanwhile(ctx) })
	rate, err := s.rate(s.Server, s.large.key)
	stop()
	return rate, errors.Join(err, others.Wait(), s.halt())
}

// rateWhilePurging leaves a backlog of expired keys, which a server purges from its start.
func (s *site) rateWhilePurging() (float64, error) {
	backlog := int64((warmUp + s.span + time.Second).Seconds() * expiredPerSecond)
	err := s.exec(fmt.Sprintf(`WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < %d)
		INSERT INTO responses (key_hash, fingerprint, company_id, status, expires_at, sealed_body)
		SELECT %s, fingerprint, company_id, status, n, sealed_body FROM counter, (SELECT * FROM responses ORDER BY expires_at DESC LIMIT 1) AS last`,
		backlog, s.pick(`randomblob(32)`, `sha256(uuid_send(gen_random_uuid()))`)), s.pick(`PRAGMA wal_checkpoint(TRUNCATE)`, `ANALYZE responses`))
	if err != nil {
		return 0, err
	}
	rate, err := s.rateHere(s.exportUntil)
	if err != nil {
		return 0, err
	}
	expired := fmt.Sprintf(` FROM responses WHERE expires_at <= %d`, backlog)
	left, err := s.number(`SELECT count(*)` + expired)
	if log.Printf("%d keys were purged", backlog-left); err == nil && (left == 0 || left == backlog) {
		err = errors.New("the purge did not run for the whole measurement")
	}
	return rate, errors.Join(err, s.exec(`DELETE`+expired))
}

// exportUntil downloads a month of the large company again and again.
func (s *site) exportUntil(ctx context.Context) error {
	month := receipt.DateOf(s.samples[len(s.samples)/2].made)[:len("2006-01")]
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/v1/exports?company_id="+s.large.id+"&month="+string(month), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.large.key)
	for err == nil {
		err = download(request)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func download(request *http.Request) error {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New("the export gave " + response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
