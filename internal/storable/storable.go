// Package storable knows what text both databases can hold: UTF-8 without NUL.
package storable

import (
	"strings"
	"unicode/utf8"
)

// IsText reports whether a value can be stored or searched for as it is.
func IsText(value string) bool { return utf8.ValidString(value) && !strings.Contains(value, "\x00") }

// Clip returns the first bytes of another system's words, with U+FFFD for what cannot be stored.
func Clip(text string, bytes int) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), bytes)], "\uFFFD"), "\x00", "\uFFFD")
}
