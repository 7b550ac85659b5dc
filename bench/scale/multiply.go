package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

const (
	chunk       = 5000
	sampleCount = 3000
)

// Values in this file's SQL are all made here, so none needs a parameter.
const (
	createReplicas = `CREATE TEMPORARY TABLE replicas (n BIGINT, seed BIGINT, id TEXT, company_id TEXT, type TEXT, series TEXT,
		number BIGINT, issue_date TEXT, send_by TEXT, made BIGINT, external_id TEXT, customer TEXT, state TEXT, status TEXT, attention TEXT)`
	// A pending replica is not due for a day, so the workers watch it and leave it alone.
	copyDocuments = `INSERT INTO documents (id, tenant, company_id, ruc, type, series, number, issue_date, external_id, customer, currency,
			payable, hash, credentials_id, by_summary, send_by, state, status, attention, queue, next_attempt_at, progress, cdr_id, created_at, updated_at)
		SELECT r.id, d.tenant, r.company_id, d.ruc, r.type, r.series, r.number, r.issue_date, r.external_id, r.customer, d.currency,
			d.payable, d.hash, d.credentials_id, d.by_summary, r.send_by, coalesce(nullif(r.state, 'null'), d.state), r.status, nullif(r.attention, ''),
			CASE WHEN r.status = 'pending' THEN 'send' END, CASE WHEN r.status = 'pending' THEN r.made + 172800000 END,
			d.progress, 'att' || substr(r.id, 4), r.made, r.made
		FROM replicas AS r CROSS JOIN seed_documents AS d WHERE d.number = r.seed ORDER BY r.n`
	copyBodies = `INSERT INTO document_bodies (id, body)
		SELECT r.id, body FROM replicas AS r CROSS JOIN seed_documents AS d WHERE d.number = r.seed ORDER BY r.n`
	copyAttempts = `INSERT INTO attempts (id, subject_id, operation, started_at, finished_at, outcome, reply, cdr)
		SELECT 'att' || substr(r.id, 4), r.id, operation, made, made, outcome, reply, cdr
		FROM replicas AS r CROSS JOIN seed_documents AS d WHERE d.number = r.seed ORDER BY r.n`
	copyEvents = `INSERT INTO events (tenant, position, id, type, company_id, document_id, state, created_at)
		SELECT tenant, n + (SELECT last + 1 FROM event_positions), 'evt' || substr(r.id, 4), 'document.accepted', r.company_id, r.id, d.state, made
		FROM replicas AS r CROSS JOIN seed_documents AS d WHERE d.number = r.seed ORDER BY r.n`
	gatherSeeds = `CREATE TEMPORARY TABLE seed_documents AS SELECT d.*, body, operation, outcome, reply, cdr
		FROM documents AS d JOIN document_bodies AS b ON b.id = d.id JOIN attempts AS a ON a.id = d.cdr_id`
	addUpDays = `INSERT INTO daily_totals SELECT tenant, issue_date, currency, company_id,
			count(*) FILTER (WHERE status = 'pending'), count(*) FILTER (WHERE status = 'accepted'),
			count(*) FILTER (WHERE status = 'rejected'), count(*) FILTER (WHERE status = 'cancelled'), sum(payable)
		FROM documents GROUP BY tenant, issue_date, currency, company_id`
)

// multiply copies the seeds over the past year and over other companies, with the server stopped.
func (s *site) multiply() error {
	if err := s.halt(); err != nil {
		return err
	}
	y := &year{
		start: time.Now().Add(-yearLong - time.Hour), count: s.documents - seeds, random: rand.New(rand.NewPCG(1, 1)), begun: map[string]bool{},
		last: map[seriesOf]int64{{s.large.id, receipt.Series{Type: receipt.Factura, Name: "F001"}}: seeds},
	}
	var err error
	if y.companyIDs, err = s.copyCompanies(); err != nil {
		return err
	}
	err = s.exec(createReplicas, gatherSeeds, `CREATE UNIQUE INDEX seeds_by_number ON seed_documents (number)`)
	for first := 0; first < y.count && err == nil; first += chunk {
		if first%(20*chunk) == 0 {
			log.Printf("%d documents copied", first)
		}
		err = s.copyChunk(y, first)
	}
	if err != nil {
		return err
	}
	var series []string
	for of, last := range y.last {
		series = append(series, fmt.Sprintf("('%s', '%s', '%s', 9, %d)", of.companyID, of.Type, of.Name, last+1))
	}
	s.small.id = y.companyIDs[1]
	return errors.Join(s.exec(`INSERT INTO series (company_id, type, name, position, next_number) VALUES `+strings.Join(series, ",")+`
			ON CONFLICT (company_id, type, name) DO UPDATE SET next_number = excluded.next_number`,
		`UPDATE event_positions SET last = (SELECT max(position) FROM events)`, `DELETE FROM daily_totals`, addUpDays,
		s.pick(`PRAGMA wal_checkpoint(TRUNCATE)`, `VACUUM ANALYZE`), s.pick(`PRAGMA synchronous = FULL`, `CHECKPOINT`)),
		s.addKey(&s.large), s.addKey(&s.small))
}

// copyCompanies returns the ids of all, the large one first.
func (s *site) copyCompanies() ([]string, error) {
	ids := []string{s.large.id}
	for n := 1; n < s.companies; n++ {
		id := store.NewID("com")
		ids = append(ids, id)
		err := s.exec(fmt.Sprintf(`INSERT INTO companies (id, tenant, ruc, issuer, boleta_delivery, certificate_expires_at, created_at, updated_at)
			SELECT '%s', tenant, '%d', issuer, boleta_delivery, certificate_expires_at, created_at, updated_at FROM companies WHERE id = '%s'`,
			id, 20_900_000_000+n, s.large.id),
			fmt.Sprintf(`INSERT INTO series (company_id, type, name, position, next_number)
			SELECT '%s', type, name, position, 1 FROM series WHERE company_id = '%s'`, id, s.large.id))
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func (s *site) copyChunk(y *year, first int) error {
	var rows []string
	for n := first; n < min(first+chunk, y.count); n++ {
		r := y.replica(n)
		if n%(y.count/sampleCount) == 0 {
			s.samples = append(s.samples, r)
		}
		state, err := json.Marshal(r.state)
		if err != nil {
			return err
		}
		status, attention, date := receipt.Accepted, receipt.AttentionCode(""), receipt.DateOf(r.made)
		if r.state != nil {
			if status = r.state.Status(); r.state.Attention != nil {
				attention = r.state.Attention.Code
			}
		}
		rows = append(rows, fmt.Sprintf("(%d, %d, '%s', '%s', '%s', '%s', %d, '%s', '%s', %d, '%s', '%s', '%s', '%s', '%s')", n, 1+n%seeds,
			r.id, r.companyID, r.Type, r.Series, r.Number, date, date.AddDays(5), r.made.UnixMilli(), r.externalID, r.customer, state, status, attention))
	}
	return s.exec(strings.Join([]string{`BEGIN`, `INSERT INTO replicas VALUES ` + strings.Join(rows, ","),
		copyDocuments, copyBodies, copyAttempts, copyEvents, s.pick(`DELETE FROM replicas`, `TRUNCATE replicas`), `COMMIT`}, ";"))
}

func (s *site) addKey(c *company) error {
	printed, err := s.Command("keys", "create", "--env", "test", "--company", c.id).CombinedOutput()
	if c.key = rig.AnyKey.FindString(string(printed)); err != nil {
		return fmt.Errorf("creating a key: %w: %s", err, printed)
	}
	return nil
}
