package receipt

import (
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/fault"
)

// chooseSeries gives the document its series and that series' branch. Its error
// says that the company has none to choose from.
func (c *computation) chooseSeries() error {
	d, letter := c.document, c.seriesLetter()
	var fitting []Series
	for _, series := range c.setting.Series {
		if series.Type == d.Type && strings.HasPrefix(series.Name, letter) {
			fitting = append(fitting, series)
		}
	}
	if len(fitting) == 0 {
		return fault.New(fault.CompanyNotReady,
			"The company has no %s series that starts with %s. Create one with POST /v1/companies/{id}/series.", d.Type, letter)
	}

	chosen := 0
	if name := c.sale.Series; name != "" {
		chosen = slices.IndexFunc(fitting, func(series Series) bool { return series.Name == name })
	} else if c.original != nil {
		branch := c.original.Establishment.BranchCode()
		chosen = max(0, slices.IndexFunc(fitting, func(series Series) bool { return series.Establishment.BranchCode() == branch }))
	}
	if chosen >= 0 {
		d.Series, d.Establishment = fitting[chosen].Name, fitting[chosen].Establishment
	} else if !c.hasProblemAt("/series") && !c.hasProblemAt("/reference") {
		c.problems.Add("/series", fault.Invalid,
			"The company has no such series for this %s. Use one that it has, such as %s, or create it with POST /v1/companies/{id}/series.",
			d.Type, fitting[0].Name)
	}
	return nil
}

// seriesLetter returns F or B. A note takes its original's letter.
func (c *computation) seriesLetter() string {
	d := c.document
	family := d.Type
	switch {
	case !d.Type.IsNote():
	case d.Reference != nil && d.Reference.Type != "":
		family = d.Reference.Type
	case strings.HasPrefix(c.sale.Series, "B"), c.sale.Series == "" && orZero(d.Customer).IDType != RUC:
		family = Boleta
	}
	if family == Boleta {
		return "B"
	}
	return "F"
}
