package delivery

import (
	"context"
	"slices"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/ubl"
)

// maxNameSkip bounds how far one taken name moves the day's count, of which SUNAT allows 99,999.
const maxNameSkip = 1000

func (s *Service) prepareSummary(q store.Queries, c *call) (request, sunat.Expected, error) {
	expected := sunat.Expected{FileName: c.summary.FileName()}
	if c.operation == sunat.GetStatus {
		return func(ctx context.Context) sunat.Reply { return c.client.GetStatus(ctx, c.summary.Ticket) }, expected, nil
	}
	xml, err := q.SummaryXML(c.summary.ID)
	if err == nil && xml == nil {
		xml, err = s.signSummary(q, c)
	}
	c.oldCertificate = err == nil && !c.certificate.Signed(xml)
	return func(ctx context.Context) sunat.Reply { return c.client.SendSummary(ctx, expected.FileName, xml) }, expected, err
}

// signSummary writes a summary's XML outside the company's lock, and returns the bytes that were stored.
func (s *Service) signSummary(q store.Queries, c *call) (xml []byte, err error) {
	documents, err := q.SummaryLines(c.summary.ID)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return nil, errOvertaken
	}
	summary := c.summary.Heading()
	summary.Issuer, summary.Lines = c.company.Issuer, make([]receipt.SummaryLine, len(documents))
	for i, d := range documents {
		if summary.Lines[i].Document, err = d.Receipt(); err != nil {
			return nil, err
		}
		if c.summary.Voids {
			summary.Lines[i].VoidReason = d.State.Cancellation.Reason
		}
	}
	signed, err := c.certificate.Sign(ubl.Summary(summary))
	if err != nil {
		return nil, err
	}
	packed := store.Pack(signed.XML)
	if err := s.DB.Write(func(tx *store.Tx) error { return tx.AddSummaryXML(c.summary.ID, packed) }); err != nil {
		return nil, err
	}
	if xml, err = q.SummaryXML(c.summary.ID); err == nil && xml == nil {
		err = errOvertaken
	}
	return xml, err
}

func (b *book) applyToSummary(c *call, r result) error {
	summary, err := b.tx.Summary(c.summary.Scope, c.summary.ID)
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	// Of a late worker's replies, only an acceptance counts.
	if err != nil || summary.HolderID != r.id && (r.outcome != sunat.Accepted || summary.Status == store.SummaryAccepted) {
		return err
	}
	end := b.stepSummary(summary, r)
	if err := b.tx.SaveSummary(summary, b.now); err != nil || end == stillOpen && troubleWith(r) == nil {
		return err
	}
	if end == nameTaken {
		// The other system's names are likely to run on, so each one met doubles the stride.
		through := summary.Number + min(summary.Number-1, maxNameSkip)
		if err := b.tx.SkipSummaryNumbers(summary.CompanyID, summary.MadeOn, through); err != nil {
			return err
		}
	}
	return b.applyToLines(summary, end, r)
}

func (b *book) applyToLines(summary *store.Summary, end ending, r result) error {
	documents, err := b.tx.SummaryLines(summary.ID)
	if err != nil {
		return err
	}
	names := make([]receipt.Name, len(documents))
	for i, d := range documents {
		names[i] = d.Name
	}
	rulings := rulingsByLine(r, names)
	blamed, named := r.reply.Blames(names)
	for i, d := range documents {
		m := b.move(d)
		switch {
		case end == allAccepted && summary.Voids:
			m.void(rulings[i])
		case end == allAccepted:
			m.accept(rulings[i])
		case d.HolderID != summary.ID:
			continue
		case end == stillOpen:
			m.flag(troubleWith(r))
		case !named:
			m.afterSummary(summary, end, r, unnamed)
		case i == blamed:
			m.afterSummary(summary, end, r, thisLine)
		default:
			m.afterSummary(summary, end, r, anotherLine)
		}
		if err := b.save(m); err != nil {
			return err
		}
	}
	return nil
}

// rulingsByLine gives each line the summary's ruling with only the observations
// that name it. The rest stay on the summary, unless it has a single line.
func rulingsByLine(r result, names []receipt.Name) []ruling {
	whole := r.ruling()
	whole.answer.Observations = nil
	rulings := slices.Repeat([]ruling{whole}, len(names))
	for _, observation := range r.reply.Observations {
		if line, named := (sunat.Reply{Message: observation}).Blames(names); named || len(names) == 1 {
			rulings[line].answer.Observations = append(rulings[line].answer.Observations, observation)
		}
	}
	return rulings
}
