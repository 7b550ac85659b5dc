package store

import "github.com/unavez/unavez/internal/receipt"

// SignedDocument is a document together with the certificate that its XML bears.
type SignedDocument struct {
	Document
	certificate []byte
}

func (d *SignedDocument) XML() ([]byte, error) { return d.Body.XML(d.certificate) }

// RegisterPage returns a company's documents in the sales register's order, by date and
// name: those after the given date and name, and issued before the day end.
func (q Queries) RegisterPage(companyID string, date receipt.Date, name receipt.Name, end receipt.Date, limit int) ([]*SignedDocument, error) {
	return all(q, func(r row) (*SignedDocument, error) {
		d := &SignedDocument{}
		return d, r.Scan(append(d.fields(), &d.certificate)...)
	}, `SELECT `+documentColumns+`, `+certificateColumn+` FROM documents
		WHERE company_id = $1 AND (issue_date, series, type, number) > ($2, $3, $4, $5) AND issue_date < $6
		ORDER BY issue_date, series, type, number LIMIT $7`, companyID, date, name.Series, name.Type, name.Number, end, limit)
}
