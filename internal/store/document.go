package store

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

// Document is an issued document with its state.
type Document struct {
	ID string
	// Scope names the document's tenant and company.
	Scope
	RUC string
	receipt.Name
	IssueDate  receipt.Date
	Currency   string
	Payable    decimal.Money
	ExternalID string
	ReplacesID string
	// Hash is the XML's DigestValue.
	Hash string
	// CredentialsID names the credentials that signed the XML.
	CredentialsID string
	LogoID        string
	// MailTo is who gets the document once it is accepted, if anyone.
	MailTo string
	// BySummary says that it reaches SUNAT in a daily summary.
	BySummary bool
	SendBy    receipt.Date
	State     receipt.State
	CreatedAt time.Time
	UpdatedAt time.Time
	Body      Body
}

// FileName is SUNAT's name for the document's files, without an extension.
func (d *Document) FileName() string { return d.Name.FileName(d.RUC) }

// Receipt returns the frozen document.
func (d *Document) Receipt() (*receipt.Document, error) {
	content, err := d.Body.Content()
	if err != nil {
		return nil, err
	}
	frozen := &receipt.Document{}
	return frozen, json.Unmarshal(content, frozen)
}

const (
	documentColumns = `documents.id, tenant, company_id, ruc, type, series, number, issue_date, external_id, replaces_id,
		currency, payable, hash, credentials_id, logo_id, mail_to, by_summary, send_by, state, created_at, updated_at, ` + bodyColumn
	selectDocuments = `SELECT ` + documentColumns + ` FROM documents`
)

// fields are where documentColumns are read into.
func (d *Document) fields() []any {
	return []any{&d.ID, &d.Tenant, &d.CompanyID, &d.RUC, &d.Type, &d.Series, &d.Number, &d.IssueDate,
		optional{&d.ExternalID}, optional{&d.ReplacesID}, &d.Currency, (*int64)(&d.Payable), &d.Hash, &d.CredentialsID, optional{&d.LogoID}, optional{&d.MailTo},
		&d.BySummary, &d.SendBy, asJSON(&d.State), millis{&d.CreatedAt}, millis{&d.UpdatedAt}, (*[]byte)(&d.Body)}
}

func scanDocument(r row) (*Document, error) {
	d := &Document{}
	return d, r.Scan(d.fields()...)
}

// Document returns a document within the scope, or NotFound.
func (q Queries) Document(scope Scope, id string) (*Document, error) {
	d, err := q.AnyDocument(id)
	if err == nil && (d == nil || d.Tenant != scope.Tenant || !scope.Sees(d.CompanyID)) {
		return nil, fault.Missing("document")
	}
	return d, err
}

// AnyDocument returns a document of any tenant, or nil. It is for workers and signed links.
func (q Queries) AnyDocument(id string) (*Document, error) {
	return one(q, scanDocument, selectDocuments+` WHERE id = $1`, id)
}

// DocumentByName returns a company's document, or nil.
func (q Queries) DocumentByName(companyID string, name receipt.Name) (*Document, error) {
	return one(q, scanDocument, selectDocuments+` WHERE company_id = $1 AND series = $2 AND type = $3 AND number = $4`,
		companyID, name.Series, name.Type, name.Number)
}

// ExternalID is a caller's name for a sale of one company.
type ExternalID struct {
	Company Scope
	Name    string
}

// ExternalIDHolders maps each external id that an unrejected document holds to that document's id.
func (q Queries) ExternalIDHolders(wanted ...ExternalID) (map[ExternalID]string, error) {
	holders := map[ExternalID]string{}
	if len(wanted) == 0 {
		return holders, nil
	}
	w, rows := &where{}, make([]string, len(wanted))
	for i, id := range wanted {
		rows[i] = "(" + strconv.Itoa(i) + ", " + w.bind(id.Company.Tenant) + ", " + w.bind(id.Name) + ", " + w.bind(id.Company.CompanyID) + ")"
	}
	// As documents_by_external_id has it. With the bare column, a young table makes the company's indexes look as good.
	// One probe for each: given IN and a young table, PostgreSQL reads all of the tenant's.
	return holders, q.reader.query(`SELECT column1, (SELECT id FROM documents
			WHERE tenant = column2 AND external_id = column3 AND company_id || '' = column4 AND status <> 'rejected')
		FROM (VALUES `+strings.Join(rows, ", ")+`) AS wanted`, w.args, func(r row) error {
		var i int
		var holder string
		err := r.Scan(&i, optional{&holder})
		if holder != "" {
			holders[wanted[i]] = holder
		}
		return err
	})
}

// ReplacementID returns the id of the document that replaces another, or "".
func (q Queries) ReplacementID(id string) (string, error) {
	return one(q, scanValue[string], `SELECT id FROM documents WHERE replaces_id = $1`, id)
}

// LiveDependents lists the documents, neither rejected nor cancelled, that point
// at one: its notes, and the invoices that deduct it.
func (q Queries) LiveDependents(id string) ([]*Document, error) {
	return all(q, scanDocument, selectDocuments+` WHERE id IN (SELECT document_id FROM document_links WHERE target_id = $1)
		AND status NOT IN ('rejected', 'cancelled') ORDER BY id`, id)
}

// NewDocument is a document as it is first written.
type NewDocument struct {
	Document
	Frozen *receipt.Document
	// TargetIDs are our documents that it points at, each once.
	TargetIDs []string
}

// AddDocument stores a document of a locked company, due for delivery.
func (tx *Tx) AddDocument(d *NewDocument) error {
	var customer string
	if d.Frozen.Customer != nil {
		customer = d.Frozen.Customer.IDNumber
	}
	turn := d.firstTurn()
	d.Currency, d.Payable = d.Frozen.Currency, d.Frozen.Totals.Payable
	tx.tally(&d.Document, 1)
	tx.Signal(DocumentsDue)
	err := tx.send(`INSERT INTO documents (id, tenant, company_id, ruc, type, series, number, issue_date, external_id,
		replaces_id, customer, currency, payable, hash, credentials_id, logo_id, mail_to, by_summary, send_by, state, status,
		created_at, updated_at, queue, next_attempt_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $22, $23, $24)`,
		d.ID, d.Tenant, d.CompanyID, d.RUC, d.Type, d.Series, d.Number, d.IssueDate, optional{&d.ExternalID},
		optional{&d.ReplacesID}, optional{&customer}, d.Currency, int64(d.Payable), d.Hash,
		d.CredentialsID, optional{&d.LogoID}, optional{&d.MailTo}, d.BySummary, d.SendBy,
		asJSON(&d.State), d.State.Status(), millis{&d.CreatedAt}, turn.Queue, millis{&turn.NextAttemptAt})
	if err != nil {
		return err
	}
	for _, target := range d.TargetIDs {
		if err := tx.send(`INSERT INTO document_links (document_id, target_id) VALUES ($1, $2)`, d.ID, target); err != nil {
			return err
		}
	}
	return tx.send(`INSERT INTO document_bodies (id, body) VALUES ($1, $2)`, d.ID, []byte(d.Body))
}
