package audit

import (
	"context"
	"fmt"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

const summariesPerPage = 100

func (a *Audit) checkSummaries(ctx context.Context) error {
	q := a.DB.Read(ctx)
	for after := ""; ctx.Err() == nil; {
		page, err := q.EverySummary(after, summariesPerPage)
		if err != nil {
			return err
		}
		for _, summary := range page {
			fail := a.about(fmt.Sprintf("%s (%s, %s)", summary.FileName(), summary.ID, summary.Tenant))
			checkSummaryXML(q, summary, fail)
			checkSummaryCDR(q, summary, fail)
			after = summary.ID
		}
		if len(page) < summariesPerPage {
			return nil
		}
	}
	return ctx.Err()
}

func checkSummaryXML(q store.Queries, summary *store.Summary, fail report) {
	signed, err := q.SummaryXML(summary.ID)
	switch {
	case err != nil:
		fail(Corrupt, "its XML cannot be read: %v", err)
	case signed == nil && summary.Status == store.SummaryAccepted:
		fail(Orphan, "its XML is missing")
	case signed != nil:
		name, _ := sunat.ParseFileName(summary.FileName())
		if root, _ := checkSignature(signed, fail); root != nil && text(root, "ID") != name.Label() {
			fail(Mismatch, "its XML is that of %q", text(root, "ID"))
		}
	}
}

func checkSummaryCDR(q store.Queries, summary *store.Summary, fail report) {
	v := verdict{proof: "its CDR", accepted: summary.Status == store.SummaryAccepted, answer: summary.Answer}
	cdr, err := q.AttemptCDR(summary.CDRID)
	if err != nil {
		fail(Corrupt, "its CDR cannot be read: %v", err)
		return
	} else if cdr != nil {
		v.cdr = *cdr
	}
	v.check(sunat.Expected{FileName: summary.FileName()}, fail)
}
