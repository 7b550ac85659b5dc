package receipt

import (
	"strings"
	"testing"
)

func TestRatesAreChosenByDay(t *testing.T) {
	rates := DefaultRates()
	for day, want := range map[Date]string{
		"2001-01-01": "18", "2022-08-31": "18", "2025-12-31": "10", "2026-01-01": "10.5", "2026-12-31": "10.5", "2027-01-01": "15", "2028-01-01": "18",
	} {
		if got := rates.Restaurant.On(day).String(); got != want {
			t.Errorf("on %s the rate is %s, want %s", day, got, want)
		}
	}
}

func TestParseRatesOverlaysTheDefaults(t *testing.T) {
	rates, err := ParseRates([]byte("\uFEFF" + `{"restaurant": [{"from": "2027-03-01", "value": "15"}, {"from": "2027-01-01", "value": 10.5, "source": "lag"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for day, want := range map[Date]string{"2025-06-01": "10", "2027-02-28": "10.5", "2027-03-01": "15", "2028-01-01": "18"} {
		if got := rates.Restaurant.On(day).String(); got != want {
			t.Errorf("on %s the rate is %s, want %s", day, got, want)
		}
	}
	if got := DefaultRates().Restaurant.On("2027-02-28").String(); got != "15" {
		t.Errorf("the defaults changed to %s", got)
	}
}

func TestParseRatesNamesWhatIsWrong(t *testing.T) {
	for file, want := range map[string]string{
		``:                         "write rates as",
		`{"iva": []}`:              `"iva"`,
		`{"igv": [{"value": 18}]}`: "/igv/0/from",
		`{"igv": [{"from": "01/02/2027", "value": 18}]}`:                                      "YYYY-MM-DD",
		`{"igv": [{"from": "2027-01-01"}]}`:                                                   "/igv/0/value",
		`{"igv": [{"from": "2027-01-01", "value": 0.18}]}`:                                    "not a factor",
		`{"ivap": [{"from": "2027-01-01", "value": "4,5"}]}`:                                  "comma",
		`{"plastic_bag": [{"from": "2027-01-01", "value": 0.555}]}`:                           "at most 2 decimals",
		`{"igv": [{"from": "2027-01-01", "value": 18}, {"from": "2027-01-01", "value": 19}]}`: "/igv/1/from",
	} {
		if _, err := ParseRates([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q in it", file, err, want)
		}
	}
}
