package delivery

import (
	"cmp"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

func (c *claim) takeSummaries(head store.Head) error {
	due, err := c.tx.DueSummaries(head, c.now, c.limit-len(c.calls))
	for i := 0; i < len(due) && err == nil; i++ {
		err = c.takeSummary(due[i])
	}
	return err
}

func (c *claim) takeSummary(summary *store.Summary) error {
	operation := sunat.GetStatus
	if summary.Queue == store.ToSend {
		operation = sunat.SendSummary
		// No service finds a summary by its name, so sending it again is the look-up.
		if abandoned := summary.HolderID != ""; abandoned {
			interrupted(operation, c.leasedAt(summary.Turn)).noteDoubt(&summary.Turn)
		}
	}
	if err := c.begin(&call{summary: summary}, summary.ID, &summary.Turn, operation, summary.Failures); err != nil {
		return err
	}
	return c.tx.SaveSummary(summary, c.now)
}

// formSummary gathers the document that has waited longest behind a head, and those that can go with it.
func (c *claim) formSummary(head store.Head) error {
	due, err := c.tx.DueDeliveries(head, c.now, 1)
	if err != nil || len(due) == 0 {
		return err
	}
	first := due[0]
	waiting, err := c.tx.Companions(head, first, c.now, cmp.Or(first.LineLimit, receipt.MaxSummaryLines))
	if err != nil {
		return err
	}
	var lines []string
	for _, d := range waiting {
		blocked, err := c.block(c.move(d))
		if err != nil {
			return err
		}
		if !blocked {
			lines = append(lines, d.ID)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	summary := &store.Summary{
		ID: store.NewID("sum"), Scope: first.Scope, RUC: first.RUC, Kind: receipt.DailySummary, MadeOn: receipt.DateOf(c.now),
		IssueDate: first.IssueDate, Voids: head.Queue == store.ToVoid, Status: store.SummaryPending,
		Turn: store.Turn{Queue: store.ToSend, NextAttemptAt: c.now}, CreatedAt: c.now,
	}
	if !first.InBoletaFamily() {
		summary.Kind = receipt.VoidedSummary
	}
	if err := c.tx.AddSummary(summary, lines); err != nil {
		return err
	}
	return c.takeSummary(summary)
}
