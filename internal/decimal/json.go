package decimal

import (
	"encoding"

	"github.com/go-json-experiment/json/jsontext"
)

func (d *Decimal) UnmarshalJSONFrom(decoder *jsontext.Decoder) error { return readJSON(decoder, d) }
func (m *Money) UnmarshalJSONFrom(decoder *jsontext.Decoder) error   { return readJSON(decoder, m) }

// readJSON takes a number's digits as they were written, quoted or not, so that no float sees them.
func readJSON(decoder *jsontext.Decoder, into encoding.TextUnmarshaler) error {
	value, err := decoder.ReadValue()
	if err != nil || value.Kind() == 'n' {
		return err
	}
	if value.Kind() == '"' {
		value = value[1 : len(value)-1]
	}
	return into.UnmarshalText(value)
}
