// Package export streams a company's month as a ZIP: the XML, the CDRs and a sales register.
package export

import (
	"archive/zip"
	"context"
	"io"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

const (
	monthLayout = "2006-01"
	// pageSize is how many documents one query reads, so that no transaction stays open.
	pageSize   = 100
	bufferSize = 64 << 10
)

// IsMonth reports whether text is a month as YYYY-MM.
func IsMonth(text string) bool {
	_, err := time.Parse(monthLayout, text)
	return err == nil
}

// month is one export under way. It reads each document once, so its row and its files agree.
type month struct {
	db      *store.DB
	company *store.Company
	// name is YYYY-MM.
	name string

	archive  *archive
	register *register
	// summaries holds the ids of those already written for the day being read. None covers two days.
	summaries map[string]bool
	// modified is the latest change, so that a month that has not changed gives the same bytes.
	modified time.Time
}

// fileName names the ZIP and the register, without an extension.
func (m *month) fileName(prefix string) string {
	name := prefix + "-" + m.company.Issuer.RUC + "-" + m.name
	if m.company.Tenant.Environment() == store.Test {
		return name + "-prueba"
	}
	return name
}

func (m *month) write(ctx context.Context, out io.Writer) error {
	directory, err := newSpool()
	if err != nil {
		return err
	}
	defer directory.close()
	spreadsheet, err := newSpool()
	if err != nil {
		return err
	}
	defer spreadsheet.close()
	m.archive, m.summaries = newArchive(out, directory), map[string]bool{}
	if m.register, err = newRegister(spreadsheet); err != nil {
		return err
	}
	m.modified = m.company.CreatedAt
	if err := m.addDocuments(ctx); err != nil {
		return err
	}
	if err := m.register.finish(registerNotes(m.company, m.name)); err != nil {
		return err
	}
	if err := m.archive.addSpooled(m.fileName("registro-de-ventas")+".xlsx", m.modified, spreadsheet); err != nil {
		return err
	}
	return m.archive.finish()
}

func (m *month) addDocuments(ctx context.Context) error {
	issued, stop := m.db.Watch(store.DocumentsDue)
	defer stop()
	// No month has a day 32, and dates compare as text.
	date, name, end := receipt.Date(m.name+"-01"), receipt.Name{}, receipt.Date(m.name+"-32")
	for {
		started, read := time.Now(), m.db.Read(ctx)
		page, err := read.RegisterPage(m.company.ID, date, name, end, pageSize)
		if err != nil {
			return err
		}
		for _, d := range page {
			if d.IssueDate != date {
				clear(m.summaries)
			}
			if err := m.add(read, d); err != nil {
				return err
			}
			date, name = d.IssueDate, d.Name
		}
		if len(page) < pageSize {
			return nil
		}
		if err := processTurns.giveWay(ctx, issued, time.Since(started)); err != nil {
			return err
		}
	}
}

func (m *month) add(read store.Queries, d *store.SignedDocument) error {
	if d.UpdatedAt.After(m.modified) {
		m.modified = d.UpdatedAt
	}
	xml, err := d.XML()
	if err != nil {
		return err
	}
	if err := m.archive.add("xml/"+d.FileName()+".xml", d.CreatedAt, zip.Deflate, xml); err != nil {
		return err
	}
	if err := m.addCDRs(read, &d.Document); err != nil {
		return err
	}
	return m.register.add(&d.Document)
}

// addCDRs writes the answers to a document and to its cancellation, whichever exist.
func (m *month) addCDRs(read store.Queries, d *store.Document) error {
	if d.State.Sunat.HasCDR {
		if err := m.addCDR(read, d, read.DocumentCDR); err != nil {
			return err
		}
	}
	if cancellation := d.State.Cancellation; cancellation != nil && cancellation.Sunat.HasCDR {
		return m.addCDR(read, d, read.CancellationCDR)
	}
	return nil
}

// addCDR writes a summary's CDR once, together with the summary, which says whom the CDR is about.
func (m *month) addCDR(read store.Queries, d *store.Document, find func(documentID string) (*store.CDR, error)) error {
	cdr, err := find(d.ID)
	if err != nil || cdr == nil || m.summaries[cdr.SubjectID] {
		return err
	}
	answered := d.FileName()
	if cdr.SubjectID != d.ID {
		m.summaries[cdr.SubjectID] = true
		summary, err := read.Summary(d.Scope, cdr.SubjectID)
		if err != nil {
			return err
		}
		signed, err := view.SummaryXML(read, summary)
		if err != nil {
			return err
		}
		if err := m.archive.add("resumenes/"+signed.Name, d.UpdatedAt, zip.Deflate, signed.Content); err != nil {
			return err
		}
		answered = summary.FileName()
	}
	return m.archive.add("cdr/R-"+answered+".zip", d.UpdatedAt, zip.Store, cdr.ZIP)
}
