// Package ubl writes documents and summaries as SUNAT's UBL, ready to be signed.
package ubl

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/unavez/unavez/internal/decimal"
)

// writer appends XML in the form of inclusive C14N 1.0 and can write no other,
// so a document's digest is one hash of its bytes.
//
// Elements are named by paths: "cac:PartyName/cbc:Name" is one inside the other.
type writer struct {
	xml []byte
	// opened holds the paths that await their close.
	opened []string
	// currency is the currencyID that amount writes.
	currency    string
	signatureAt int
	namespaces  string
}

// attr is an attribute without a namespace, or none if zero. An element has at most
// one, so C14N's order of attributes never comes up.
type attr struct{ name, value string }

// open starts every element of a path; one call to close ends them all.
func (w *writer) open(path string) {
	w.startTags(path, attr{})
	w.opened = append(w.opened, path)
}

// close ends the path that was opened last.
func (w *writer) close() {
	last := len(w.opened) - 1
	w.endTags(w.opened[last])
	w.opened = w.opened[:last]
}

// text writes a path whose last element has a value.
func (w *writer) text(path, value string) { w.textWith(path, value, attr{}) }

func (w *writer) textWith(path, value string, attribute attr) {
	w.startTags(path, attribute)
	w.xml = appendEscaped(w.xml, value, &textEscapes)
	w.endTags(path)
}

// optional is text that writes nothing for an empty value.
func (w *writer) optional(path, value string) {
	if value != "" {
		w.text(path, value)
	}
}

func (w *writer) integer(path string, value int64) {
	w.startTags(path, attr{})
	w.xml = strconv.AppendInt(w.xml, value, 10)
	w.endTags(path)
}

// amount writes money in the writer's currency.
func (w *writer) amount(path string, value decimal.Money) { w.amountIn(w.currency, path, value) }

func (w *writer) amountIn(currency, path string, value decimal.Money) {
	w.startTags(path, attr{"currencyID", currency})
	w.xml, _ = value.AppendText(w.xml) // it never fails
	w.endTags(path)
}

// price writes an amount of up to ten decimals.
func (w *writer) price(path string, value decimal.Decimal) {
	w.number(path, value, 2, attr{"currencyID", w.currency})
}

// number writes a value with at least the given decimals.
func (w *writer) number(path string, value decimal.Decimal, places int, attribute attr) {
	w.startTags(path, attribute)
	w.xml = value.AppendFixed(w.xml, places)
	w.endTags(path)
}

func (w *writer) startTags(path string, attribute attr) {
	for {
		name, rest, nested := strings.Cut(path, "/")
		w.xml = append(append(w.xml, '<'), name...)
		if !nested {
			break
		}
		w.xml, path = append(w.xml, '>'), rest
	}
	if attribute.name != "" {
		w.xml = append(append(append(w.xml, ' '), attribute.name...), `="`...)
		w.xml = append(appendEscaped(w.xml, attribute.value, &attributeEscapes), '"')
	}
	w.xml = append(w.xml, '>')
}

func (w *writer) endTags(path string) {
	for end := len(path); end > 0; {
		slash := strings.LastIndexByte(path[:end], '/')
		w.xml = append(append(append(w.xml, "</"...), path[slash+1:end]...), '>')
		end = slash
	}
}

// escapes gives what C14N writes for an ASCII character, or "" for the character itself.
type escapes [utf8.RuneSelf]string

var (
	textEscapes      = escapes{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#xD;"}
	attributeEscapes = escapes{'&': "&amp;", '<': "&lt;", '"': "&quot;", '\t': "&#x9;", '\n': "&#xA;", '\r': "&#xD;"}
)

// appendEscaped writes U+FFFD for what XML cannot hold, so that no text makes a document unreadable.
func appendEscaped(xml []byte, text string, escaped *escapes) []byte {
	for _, char := range text {
		switch {
		case char < utf8.RuneSelf && escaped[char] != "":
			xml = append(xml, escaped[char]...)
		case char < ' ' && char != '\t' && char != '\n', char == 0xFFFE, char == 0xFFFF:
			xml = utf8.AppendRune(xml, utf8.RuneError)
		default:
			xml = utf8.AppendRune(xml, char)
		}
	}
	return xml
}
