package store

import "github.com/unavez/unavez/internal/receipt"

// Series is a company's series with its counter.
type Series struct {
	CompanyID string
	receipt.Series
	NextNumber int64
	// Pause says why the series issues nothing until a person moves it.
	Pause *receipt.Attention
}

const seriesColumns = `company_id, type, name, next_number, establishment, pause`

func (s *Series) fields() []any {
	return []any{&s.CompanyID, &s.Type, &s.Name, &s.NextNumber, asJSON(&s.Establishment), asJSON(&s.Pause)}
}

func scanSeries(r row) (*Series, error) {
	s := &Series{}
	return s, r.Scan(s.fields()...)
}

// Series lists those of at least one company, each company's oldest first.
func (q Queries) Series(companyIDs ...string) ([]*Series, error) {
	w := &where{}
	among(w, "company_id", companyIDs)
	return all(q, scanSeries, `SELECT `+seriesColumns+` FROM series`+w.String()+` ORDER BY position`, w.args...)
}

// SaveSeries creates or updates a series of a locked company.
func (tx *Tx) SaveSeries(s *Series) error {
	return tx.send(`INSERT INTO series (company_id, type, name, position, next_number, establishment, pause)
		VALUES ($1, $2, $3, (SELECT count(*) FROM series WHERE company_id = $1), $4, $5, $6)
		ON CONFLICT (company_id, type, name) DO UPDATE
		SET next_number = excluded.next_number, establishment = excluded.establishment, pause = excluded.pause`,
		s.CompanyID, s.Type, s.Name, s.NextNumber, asJSON(&s.Establishment), asJSON(&s.Pause))
}

// SaveNextNumber writes only the counter of a series of a locked company.
func (tx *Tx) SaveNextNumber(s *Series) error {
	return tx.send(`UPDATE series SET next_number = $4 WHERE company_id = $1 AND type = $2 AND name = $3`,
		s.CompanyID, s.Type, s.Name, s.NextNumber)
}

// SkipNumbers moves a series forward to next, and records that the numbers
// passed over are no gap of ours. SaveSeries must follow.
func (tx *Tx) SkipNumbers(s *Series, next int64) error {
	if next == s.NextNumber {
		return nil
	}
	first := s.NextNumber
	s.NextNumber = next
	return tx.send(`INSERT INTO series_skips (company_id, type, name, first_number, last_number) VALUES ($1, $2, $3, $4, $5)`,
		s.CompanyID, s.Type, s.Name, first, next-1)
}

// PauseSeries stops the series of a document's name, in a locked company.
func (tx *Tx) PauseSeries(companyID string, name receipt.Name, why *receipt.Attention) error {
	return tx.send(`UPDATE series SET pause = $4 WHERE company_id = $1 AND type = $2 AND name = $3`,
		companyID, name.Type, name.Series, asJSON(&why))
}
