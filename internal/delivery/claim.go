package delivery

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// A lane's name is its company's id and tenant.
func laneName(company store.Scope) string { return company.CompanyID + " " + string(company.Tenant) }

// DueLanes lists the companies that have a call to make, or a hold that an upload has ended.
func (s *Service) DueLanes(ctx context.Context) ([]string, error) {
	q, now := s.DB.Read(ctx), s.Now()
	heads, err := q.Heads("", now)
	if err != nil {
		return nil, err
	}
	held, err := q.HeldCompanies()
	if err != nil {
		return nil, err
	}
	var lanes []string
	holds := make(map[string]store.Hold, len(held))
	for _, company := range held {
		holds[company.CompanyID] = company.Hold
		if company.Outdated {
			lanes = append(lanes, laneName(company.Scope))
		}
	}
	for _, head := range heads {
		if s.isDue(head, holds[head.CompanyID], now) {
			lanes = append(lanes, laneName(head.Scope))
		}
	}
	slices.Sort(lanes)
	return slices.Compact(lanes), nil
}

// Claim leases a company's due work, and records an attempt for each piece before any is sent.
func (s *Service) Claim(_ context.Context, name string, limit int) ([]outbox.Job, error) {
	companyID, tenant, _ := strings.Cut(name, " ")
	l := s.lane(companyID)
	c := &claim{lane: l, limit: limit}
	if l.room(s.Now(), s.Timeout) <= 0 {
		return nil, nil
	}
	if err := s.write(store.Scope{Tenant: store.Tenant(tenant), CompanyID: companyID}, c.take); err != nil {
		return nil, err
	}
	l.start(len(c.calls), s.Now())
	jobs := make([]outbox.Job, len(c.calls))
	for i, call := range c.calls {
		jobs[i] = func(ctx context.Context) error {
			defer func() { l.end(s.Now()) }()
			return s.run(ctx, call)
		}
	}
	return jobs, nil
}

// claim is the transaction that leases one company's work.
type claim struct {
	*book
	lane  *lane
	limit int
	calls []*call
}

func (c *claim) take(b *book) error {
	c.book = b
	heads, err := c.dueHeads()
	for i := 0; i < len(heads) && len(c.calls) < c.limit && err == nil; i++ {
		switch head := heads[i]; {
		case head.OfSummaries():
			err = c.takeSummaries(head)
		case head.Queue.SharesSummary():
			err = c.formSummary(head)
		default:
			err = c.takeDocuments(head)
		}
	}
	if err != nil || len(c.calls) == 0 || !probes(c.hold) {
		return err
	}
	hold := c.hold
	hold.ProbeAt = c.now.Add(c.lease())
	return c.saveHold(hold, nil)
}

// dueHeads puts the nearest deadline first, and narrows the limit. A probe takes what has waited
// longest instead, so that one file that always fails cannot keep its company held.
func (c *claim) dueHeads() ([]store.Head, error) {
	heads, err := c.tx.Heads(c.company.ID, c.now)
	heads = slices.DeleteFunc(heads, func(head store.Head) bool { return !c.isDue(head, c.hold, c.now) })
	if err != nil || len(heads) == 0 {
		return nil, err
	}
	slices.SortFunc(heads, func(a, b store.Head) int {
		return cmp.Or(cmp.Compare(a.SendBy, b.SendBy), cmp.Compare(a.Queue, b.Queue))
	})
	oldest := slices.MinFunc(heads, func(a, b store.Head) int { return c.dueAt(a).Compare(c.dueAt(b)) })
	if probes(c.hold) {
		c.limit = 1
		return []store.Head{oldest}, nil
	}
	c.lane.restIfDrained(c.dueAt(oldest))
	c.limit = min(c.limit, c.lane.room(c.now, c.Timeout))
	return heads, nil
}

func (c *claim) takeDocuments(head store.Head) error {
	due, err := c.tx.DueDeliveries(head, c.now, c.limit-len(c.calls))
	for i := 0; i < len(due) && err == nil; i++ {
		err = c.takeDocument(c.move(due[i]))
	}
	return err
}

func (c *claim) takeDocument(m *move) error {
	abandoned := m.HolderID != ""
	switch {
	case m.Queue == store.ToSend && abandoned:
		m.afterSending(interrupted(sunat.SendBill, c.leasedAt(m.Turn)))
		m.NextAttemptAt = c.now // the lease was wait enough
	case m.Queue == store.ToAsk && !slices.Contains(m.questions(), m.Question):
		m.reconcile(0)
	default:
		blocked, err := c.block(m)
		if err != nil || blocked {
			return err
		}
		operation := sunat.SendBill
		if m.Queue == store.ToAsk {
			operation = m.Question
		}
		call := &call{document: m.Delivery}
		if err := c.begin(call, m.ID, &m.Turn, operation, m.Failures); err != nil {
			return err
		}
		return c.save(m)
	}
	c.tx.Signal(store.DocumentsDue)
	return c.save(m)
}

// block sets a document aside if its original or an advance still lacks a verdict.
func (c *claim) block(m *move) (bool, error) {
	if !m.Linked || m.Queue == store.ToAsk || m.voiding() {
		return false, nil
	}
	waits, err := c.tx.AwaitsTargets(m.ID)
	if err != nil || !waits {
		return false, err
	}
	m.queue(store.Blocked, 0)
	c.tx.Signal(store.DocumentsDue)
	return true, c.save(m)
}

// begin records the attempt of a call, and leases its row. Saving the row must follow.
func (c *claim) begin(call *call, subjectID string, turn *store.Turn, operation sunat.Operation, failures int) error {
	id, err := c.tx.BeginAttempt(subjectID, operation, c.now)
	turn.HolderID, turn.LeaseUntil = id, c.now.Add(c.lease())
	call.attempt = attempt{
		id: id, operation: operation, startedAt: c.now, probe: probes(c.hold), fresh: failures == 0, credentialsID: c.company.CredentialsID,
	}
	call.company, call.certificate, call.client = c.company, c.credentials.Certificate, c.channel.Client
	c.calls = append(c.calls, call)
	return err
}

// leasedAt returns when a dead worker's attempt began.
func (c *claim) leasedAt(turn store.Turn) time.Time { return turn.LeaseUntil.Add(-c.lease()) }
