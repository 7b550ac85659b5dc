package issuing

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
)

// compute returns a sale's document, or all that could not be read or is wrong.
func compute(sale *input.Body[receipt.Sale], setting *receipt.Setting) (*receipt.Document, error) {
	setting.Unread = sale.Unread
	document, err := receipt.Compute(&sale.Value, setting)
	return document, sale.Unread.Join(err)
}

// withoutCompany adds to a missing company_id what would be wrong with the sale in any company.
func (s *Service) withoutCompany(sale *input.Body[receipt.Sale], err error) error {
	if !fault.Is(err, fault.ValidationFailed) {
		return err
	}
	err = sale.Unread.Join(err)
	if pointsAtDocuments(&sale.Value) {
		return err // most of its rules need the documents that it points at
	}
	// A company that reports by summary takes the most dates.
	_, err = compute(&input.Body[receipt.Sale]{Value: sale.Value, Unread: fault.From(err).Problems},
		&receipt.Setting{Now: s.Now(), BySummary: true, Rates: s.Rates})
	return err
}

func pointsAtDocuments(sale *receipt.Sale) bool {
	return sale.Reference != nil || len(sale.Prepayments) > 0
}
