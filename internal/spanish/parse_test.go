package spanish_test

import (
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/spanish"
)

func TestPricesAsPeopleTypeThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"1250.5":   {"1250.5", " 1250.50 ", "1,250.50", "1.250,50", "1 250,50", "1\u00a0250.50", "1250,5", "S/ 1,250.50", "s/.1250.50", "S/. 1250.50"},
		"1250000":  {"1,250,000", "1.250.000", "1'250,000.00", "1’250,000", "1 250 000"},
		"1250.125": {"1 250,125", "1 250.125", "1,250.125", "1.250,125"},
		"0.125":    {"0,125", ".125", ",125", "0.125"},
		"1.25":     {"1.250", "1,25"},
		"-0.05":    {"-0.05", "−0,05"},
		"12":       {"12", "12.", "012"},
	} {
		for _, typed := range spellings {
			if got, complaint := spanish.ParsePrice(typed, "PEN"); complaint != "" || got.String() != want {
				t.Errorf("%q gave %s %q, not %s", typed, got, complaint, want)
			}
		}
	}
}

func TestAmountsThatCouldBeMisreadNameTheirCause(t *testing.T) {
	for cause, spellings := range map[string][]string{
		"dos maneras":                         {"1,250", "S/ 12,500"},
		"1250 si son miles, o 1.250 si":       {"1,250"},
		"1250500 si son miles, o 1250.500 si": {"1'250.500"},
		"dos decimales":                       {"1.250", "S/. 1.250", "10.005", "1234,567", "1 250,505"},
		"va en S/":                            {"$ 10", "US$10", "€ 3"},
		"12 cifras":                           {"1234567890123"},
		"solo un número":                      {"diez", "1e3", "1,2,3", "1.2.3", "12 50", "1,250 500", "1.250 500", "1,25.50", "10 soles", "-", ".", "S/", "5+5"},
	} {
		for _, typed := range spellings {
			if got, complaint := spanish.ParseAmount(typed, "PEN"); !strings.Contains(string(complaint), cause) {
				t.Errorf("%q gave %s %q, not %q", typed, got, complaint, cause)
			}
		}
	}
}

func TestDatesPutTheDayFirst(t *testing.T) {
	for typed, want := range map[string]string{"2027-02-01": "2027-02-01", "01/02/2027": "2027-02-01", "1/2/2027": "2027-02-01", "30/02/2027": "", "ayer": ""} {
		if got, complaint := spanish.ParseDate(typed); string(got) != want || (complaint == "") == (want == "") {
			t.Errorf("%q gave %q %q", typed, got, complaint)
		}
	}
}
