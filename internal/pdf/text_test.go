package pdf

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestEncodeKeepsWhatItCan(t *testing.T) {
	for text, want := range map[string]string{
		"¿Ñandú «güero» – 5 €, Nº 3™?":    "¿Ñandú «güero» – 5 €, Nº 3™?",
		"Consultori\u0301a de Pen\u0303a": "Consultoría de Peña",
		"Pizza 🍕 familiar👨‍👩‍👧🇵🇪❤️":       "Pizza familiar",
		"🍕":                                  "?",
		"Łukasz Dvořák, İzmir":               "Lukasz Dvorák, Izmir",
		"Té 茶":                               "Té ?",
		"⅜\" a 20 ℃, 5 μm, ≤ 2 ㎏":            "3/8\" a 20 °C, 5 µm, <= 2 kg",
		"a\tb\u00a0c\u200bd\x00\u00ade\r\nf": "a b cde \nf",
	} {
		if got := must(charmap.Windows1252.NewDecoder().String(string(encode(text)))); got != want {
			t.Errorf("%q prints as %q, want %q", text, got, want)
		}
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	s := style{size: 9}
	for _, text := range []glyphs{"one two  three\n\nfour ", glyphs(strings.Repeat("W", 500)), glyphs(strings.Repeat("a word ", 70))} {
		for _, width := range []float64{4, 17, 48, 180} {
			var printed string
			for _, line := range s.wrap(text, width) {
				if line == "" || s.width(line) > width {
					t.Errorf("%q is a line of %v mm", line, width)
				}
				printed += string(line)
			}
			if squeezed(printed) != squeezed(string(text)) {
				t.Errorf("%q became %q in %v mm", text, printed, width)
			}
		}
	}
}

// squeezed drops white space, so that text compares however it was wrapped.
func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }
