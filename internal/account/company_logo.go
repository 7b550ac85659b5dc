package account

import (
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/pdf"
	"github.com/unavez/unavez/internal/store"
)

// readLogo returns nil for an empty or unusable upload.
func readLogo(encoded string, problems *fault.Problems) []byte {
	upload := readFile(encoded, "/logo", problems)
	if upload == nil {
		return nil
	}
	logo, err := pdf.PrepareLogo(upload)
	if err != nil {
		*problems = append(*problems, fault.From(err).Problems...)
	}
	return logo
}

func setLogo(tx *store.Tx, company *store.Company, logo []byte) error {
	company.LogoID = ""
	if logo == nil {
		return nil
	}
	company.LogoID = store.NewID("logo")
	return tx.AddLogo(company.LogoID, logo)
}
