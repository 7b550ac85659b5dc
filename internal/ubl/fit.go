package ubl

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SUNAT's bounds, in characters, on text that can be made to fit.
const (
	shortestText   = 3
	placeNameLimit = 30
	noteBuyerLimit = 1000
	// reasonLimit is one short of the published rule, as SUNAT's own stylesheet is.
	reasonLimit = 499

	summaryIssuerNameLimit = 100
	summaryBuyerNameLimit  = 250
)

// padded lengthens a short text with spaces.
func padded(text string) string {
	if len(text) >= shortestText*utf8.UTFMax {
		return text
	}
	return text + strings.Repeat(" ", max(0, shortestText-utf8.RuneCountInString(text)))
}

// clipped cuts a text to a limit. It counts as SUNAT's Java does, for which an emoji is two characters.
func clipped(text string, limit int) string {
	for at, char := range text {
		if limit -= utf16.RuneLen(char); limit < 0 {
			return strings.TrimSpace(text[:at])
		}
	}
	return text
}
