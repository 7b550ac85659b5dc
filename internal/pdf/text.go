package pdf

import (
	"bytes"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// fontFamily is built into every PDF reader, so no file carries a font. It has
// the characters of Windows-1252.
const fontFamily = "Helvetica"

const mmPerPoint = 25.4 / 72

type colour struct{ red, green, blue uint8 }

// style is a font and a colour; the zero colour is black.
type style struct {
	size   float64
	bold   bool
	colour colour
}

func (s style) strong() style       { s.bold = true; return s }
func (s style) in(c colour) style   { s.colour = c; return s }
func (s style) lineHeight() float64 { return s.size * mmPerPoint * 1.3 }

// baseline is how far below the top of its line the text stands.
func (s style) baseline() float64 { return s.size * mmPerPoint }

func (s style) weight() string {
	if s.bold {
		return "B"
	}
	return ""
}

// glyphs is text in the font's encoding, one byte a character.
type glyphs string

// advances holds each glyph's width at one point, regular and bold.
var advances = sync.OnceValues(func() (regular, bold *[256]float64) {
	measure := func(s style) *[256]float64 {
		file := fpdf.New("P", "mm", "A4", "")
		file.SetFont(fontFamily, s.weight(), 1)
		var widths [256]float64
		for glyph := range widths {
			widths[glyph] = file.GetStringWidth(string([]byte{byte(glyph)}))
		}
		return &widths
	}
	return measure(style{}), measure(style{bold: true})
})

func (s style) advances() *[256]float64 {
	regular, bold := advances()
	if s.bold {
		return bold
	}
	return regular
}

func (s style) width(text glyphs) float64 {
	widths, sum := s.advances(), 0.0
	for i := range len(text) {
		sum += widths[text[i]]
	}
	return sum * s.size
}

// shrunk returns the style made small enough for text to fit on one line.
func (s style) shrunk(text glyphs, width float64) style {
	if needed := s.width(text); needed > width {
		s.size *= width / needed
	}
	return s
}

// wrap breaks text at newlines, between words and, failing that, within a word.
func (s style) wrap(text glyphs, width float64) []glyphs {
	var lines []glyphs
	for paragraph := range strings.SplitSeq(string(text), "\n") {
		for rest := strings.Trim(paragraph, " "); rest != ""; {
			end := s.lineEnd(rest, width)
			lines = append(lines, glyphs(strings.TrimRight(rest[:end], " ")))
			rest = strings.TrimLeft(rest[end:], " ")
		}
	}
	return lines
}

// lineEnd returns how many glyphs go on the first line, which is at least one.
func (s style) lineEnd(text string, width float64) int {
	widths, room, lastSpace := s.advances(), width/s.size, 0
	for i := range len(text) {
		if text[i] == ' ' {
			lastSpace = i
		}
		if room -= widths[text[i]]; room < 0 {
			if lastSpace > 0 {
				return lastSpace
			}
			return max(i, 1)
		}
	}
	return len(text)
}

// lookalikes stand in for characters that Unicode does not decompose into ones the font has.
var lookalikes = map[rune]string{
	'‐': "-", '−': "-", '⁄': "/", '′': "'", '≤': "<=", '≥': ">=", 'μ': "\xb5", '⌀': "\xd8",
	'ł': "l", 'Ł': "L", 'đ': "d", 'Đ': "D", 'ı': "i",
}

// encode returns text as the font can print it. A letter loses an accent that
// the font lacks, emoji are left out, and anything else becomes "?".
func encode(text string) glyphs {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return glyphs(text)
	}
	out := make([]byte, 0, len(text))
	for _, r := range norm.NFC.String(text) {
		if _, inFont := charmap.Windows1252.EncodeRune(r); inFont {
			out = appendGlyph(out, r)
			continue
		}
		for _, part := range norm.NFKD.String(string(r)) {
			out = appendGlyph(out, part)
		}
	}
	if strings.Trim(string(out), " \n") == "" {
		return "?"
	}
	return glyphs(out)
}

func appendGlyph(out []byte, r rune) []byte {
	glyph, inFont := charmap.Windows1252.EncodeRune(r)
	switch {
	case r == '\n':
		return append(out, '\n')
	case unicode.IsSpace(r):
		// An emoji that is left out would leave two spaces.
		return append(bytes.TrimSuffix(out, []byte{' '}), ' ')
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mark) || isEmoji(r):
		return out
	case inFont:
		return append(out, glyph)
	case lookalikes[r] != "":
		return append(out, lookalikes[r]...)
	default:
		return append(out, '?')
	}
}

// isEmoji reports whether r lies in one of Unicode's blocks of pictures.
func isEmoji(r rune) bool {
	return 0x1F000 <= r && r <= 0x1FAFF || 0x2600 <= r && r <= 0x27BF || 0x2B00 <= r && r <= 0x2BFF
}
