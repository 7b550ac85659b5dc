package web

import (
	"cmp"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// documentRow is a document in a list.
type documentRow struct {
	*store.Document
	// IssuerName is set in a list that mixes companies.
	IssuerName string
	// Parties are read from the frozen document, leaving its lines unparsed.
	Parties struct {
		Issuer   receipt.Issuer    `json:"issuer"`
		Customer *receipt.Customer `json:"customer"`
	}
}

func (v *visit) documentRows(documents []*store.Document) ([]documentRow, error) {
	rows := make([]documentRow, len(documents))
	for i, document := range documents {
		rows[i].Document = document
		content, err := document.Body.Content()
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(content, &rows[i].Parties); err != nil {
			return nil, err
		}
		if issuer := rows[i].Parties.Issuer; v.Company == nil {
			rows[i].IssuerName = cmp.Or(issuer.TradeName, issuer.LegalName)
		}
	}
	return rows, nil
}

// Frozen holds just enough to name the buyer.
func (r documentRow) Frozen() *receipt.Document {
	return &receipt.Document{Customer: r.Parties.Customer}
}
