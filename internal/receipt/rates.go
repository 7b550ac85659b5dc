package receipt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unavez/unavez/internal/decimal"
)

// Rates are the dated tax rates. Their JSON is the operator's override file.
type Rates struct {
	// IGV, Restaurant and IVAP are percentages; the first two include the municipal tax (IPM).
	IGV        Schedule `json:"igv"`
	Restaurant Schedule `json:"restaurant"`
	IVAP       Schedule `json:"ivap"`
	// PlasticBag is in soles a bag.
	PlasticBag Schedule `json:"plastic_bag"`
}

// Schedule is one tax's rates, oldest first.
type Schedule []Rate

// Rate holds from a day until the next one in its schedule.
type Rate struct {
	From   Date            `json:"from"`
	Value  decimal.Decimal `json:"value"`
	Source string          `json:"source"`
}

// DefaultRates returns the rates that the law sets.
func DefaultRates() *Rates {
	const bagLaw = "Ley 30884, art. 12"
	general := Rate{"2011-03-01", decimal.Int(18), "Ley 29666; TUO of the IGV law, art. 17"}
	return &Rates{
		IGV: Schedule{general},
		Restaurant: Schedule{
			general,
			{"2022-09-01", decimal.Int(10), "Ley 31556, extended by Ley 32219: IGV 8% and IPM 2%"},
			{"2026-01-01", decimal.Must("10.5"), "Ley 32219 and Ley 32387: IGV 8% and IPM 2.5%"},
			{"2027-01-01", decimal.Int(15), "Ley 32219 and Ley 32387: IGV 12% and IPM 3%"},
			{"2028-01-01", decimal.Int(18), "Ley 32219: the regime ends with 2027"},
		},
		IVAP: Schedule{{"2004-04-23", decimal.Int(4), "Ley 28211"}},
		PlasticBag: Schedule{
			{"2019-08-01", decimal.Must("0.10"), bagLaw},
			{"2020-01-01", decimal.Must("0.20"), bagLaw},
			{"2021-01-01", decimal.Must("0.30"), bagLaw},
			{"2022-01-01", decimal.Must("0.40"), bagLaw},
			{"2023-01-01", decimal.Must("0.50"), bagLaw},
		},
	}
}

// ParseRates returns the default rates with those of an operator's file added.
// One that starts on the same day as a default replaces it.
func ParseRates(file []byte) (*Rates, error) {
	var given Rates
	text := transform.NewReader(bytes.NewReader(file), unicode.BOMOverride(transform.Nop))
	if err := json.UnmarshalRead(text, &given, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf(`write rates as {"restaurant": [{"from": "2027-01-01", "value": "10.5"}]}, under igv, restaurant, ivap or plastic_bag: %w`, err)
	}
	rates := DefaultRates()
	return rates, cmp.Or(
		rates.IGV.overlay("igv", given.IGV, ratePlaces),
		rates.Restaurant.overlay("restaurant", given.Restaurant, ratePlaces),
		rates.IVAP.overlay("ivap", given.IVAP, ratePlaces),
		rates.PlasticBag.overlay("plastic_bag", given.PlasticBag, 2),
	)
}

func (s *Schedule) overlay(name string, given Schedule, places int) error {
	for i, rate := range given {
		sameDay := func(other Rate) bool { return other.From == rate.From }
		switch {
		case rate.From == "":
			return fmt.Errorf(`/%s/%d/from: give the first day of the rate, as in "2027-01-01"`, name, i)
		case slices.ContainsFunc(given[:i], sameDay):
			return fmt.Errorf("/%s/%d/from: two rates start on %s; keep one", name, i, rate.From)
		case rate.Value.Sign() <= 0 || rate.Value.Cmp(hundred) >= 0 || rate.Value.Round(places) != rate.Value:
			return fmt.Errorf("/%s/%d/value: give a number above 0 and below 100, with at most %d decimals", name, i, places)
		case name != "plastic_bag" && rate.Value.Cmp(decimal.Int(1)) < 0:
			return fmt.Errorf("/%s/%d/value: give a percentage, as in 18, not a factor", name, i)
		}
		*s = append(slices.DeleteFunc(*s, sameDay), rate)
	}
	slices.SortFunc(*s, func(a, b Rate) int { return cmp.Compare(a.From, b.From) })
	return nil
}

// On returns the rate in force on a day, or the oldest for a day before all.
func (s Schedule) On(day Date) decimal.Decimal {
	for _, rate := range slices.Backward(s) {
		if rate.From <= day {
			return rate.Value
		}
	}
	return s[0].Value
}

// tax returns the schedule of the one tax on a document's lines.
func (r *Rates) tax(regime TaxRegime, rice bool) Schedule {
	switch {
	case rice:
		return r.IVAP
	case regime == Restaurant:
		return r.Restaurant
	}
	return r.IGV
}
