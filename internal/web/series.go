package web

import (
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// seriesPath leads to the form that moves one series forward.
func seriesPath(s *store.Series) string {
	return companyPath(s.CompanyID) + "/series?" + url.Values{"tipo": {string(s.Type)}, "serie": {s.Name}}.Encode() + "#serie"
}

func editSeries(v *visit) error {
	all, err := v.read().Series(v.Company.ID)
	if err != nil {
		return err
	}
	for _, series := range all {
		if string(series.Type) != v.query.Get("tipo") || series.Name != v.query.Get("serie") {
			continue
		}
		v.Form.fill("/type", string(series.Type), "/series", series.Name, "/next_number", strconv.FormatInt(series.NextNumber, 10))
		if branch := series.Establishment; branch != nil {
			v.Form.fill("/establishment/code", branch.Code)
			v.Form.fillAddress("/establishment/address", branch.Address)
		}
	}
	return render(v, "series", "Series", all)
}

func saveSeries(v *visit) error {
	f := v.Form
	wanted := account.SeriesChange{
		Series:     receipt.Series{Type: receipt.Type(f.text("/type")), Name: f.text("/series")},
		NextNumber: f.integer("/next_number"),
	}
	if branch := (receipt.Establishment{Code: f.text("/establishment/code"), Address: f.address("/establishment/address")}); branch != (receipt.Establishment{}) {
		wanted.Establishment = &branch
	}
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Accounts.SaveSeries(claim, v.Company.ID, bodyOf(f, wanted))
	}, v.Path(), saved, editSeries)
}
