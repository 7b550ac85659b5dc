package receipt

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// tidyLine makes text fit a field of one line: any kind of white space becomes a space.
func tidyLine(text string) string { return tidy(text, ' ', ' ') }

// tidyParagraph is tidyLine for the one field in which SUNAT takes line breaks and tabs.
func tidyParagraph(text string) string { return tidy(text, '\n', '\t') }

func tidyUpper(code string) string { return strings.ToUpper(tidyLine(code)) }

func tidyLower[Code ~string](code Code) Code { return Code(strings.ToLower(tidyLine(string(code)))) }

// tidyDigits gives a numeric code back the leading zeros that a spreadsheet drops.
func tidyDigits(code string, width int) string {
	code = tidyLine(code)
	if len(code) < width && allDigits(code) {
		return strings.Repeat("0", width-len(code)) + code
	}
	return code
}

// tidyID closes up an identity or order number typed in groups, since SUNAT takes no spaces in one.
func tidyID(number string) string { return strings.ReplaceAll(tidyLine(number), " ", "") }

// terminalCodes are the colours and cursor moves that come with text piped from a program.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)

// tidy drops what XML cannot hold or nobody can see, and composes accents so
// that a letter counts and prints as one character.
func tidy(text string, lineBreak, tab rune) string {
	if !isPlainLatin(text) {
		text = terminalCodes.ReplaceAllString(text, "")
		text = norm.NFC.String(strings.Map(func(r rune) rune {
			switch r {
			case '\n', '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
				return lineBreak
			case '\t':
				return tab
			case '\u00ad', '\u200b', '\u2060', '\ufeff', '\ufffe', '\uffff':
				return -1
			}
			if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
				return -1
			}
			if unicode.IsSpace(r) {
				return ' '
			}
			return r
		}, strings.ReplaceAll(text, "\r\n", "\n")))
	}
	return strings.TrimSpace(text)
}

// isPlainLatin spares nearly all text the slow path: these characters are visible and composed.
func isPlainLatin(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && (r < '®' || r > 'ÿ') {
			return false
		}
	}
	return true
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}
