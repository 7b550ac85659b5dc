package sunat

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/unavez/unavez/internal/receipt"
)

// FileName is the name of a document or a summary, taken apart.
type FileName struct {
	RUC string
	// Type is a code of catalog 01, RC or RA.
	Type string
	// Series is a summary's date.
	Series string
	// Digits is the number as written, perhaps padded with zeros.
	Digits string
}

var fileName = regexp.MustCompile(`^(\d{11})-(?:(\d\d)-([A-Z0-9]{4})-(\d{1,8})|(R[AC])-(\d{8})-(\d{1,5}))$`)

// ParseFileName reads a name that has no extension.
func ParseFileName(name string) (FileName, bool) {
	part := fileName.FindStringSubmatch(name)
	if part == nil {
		return FileName{}, false
	}
	return FileName{part[1], part[2] + part[5], part[3] + part[6], part[4] + part[7]}, true
}

func (n FileName) IsSummary() bool { return strings.HasPrefix(n.Type, "R") }

// Label is what the document's own ID says: F001-42 or RC-20270131-1.
func (n FileName) Label() string {
	if n.IsSummary() {
		return n.Type + "-" + n.Series + "-" + n.Digits
	}
	return n.Series + "-" + n.Digits
}

func (n FileName) String() string {
	return n.RUC + "-" + n.Type + "-" + n.Series + "-" + n.Digits
}

// Unpadded is the same for every way to write a name's number.
func (n FileName) Unpadded() string { return unpadded(n.String()) }

// unpadded drops the zeros before the number that ends a name or a label.
func unpadded(name string) string {
	number := strings.LastIndexByte(name, '-') + 1
	return name[:number] + cmp.Or(strings.TrimLeft(name[number:], "0"), "0")
}

var (
	documentInMessage = regexp.MustCompile(`\b(?:(0[1378])-)?([BF][A-Z0-9]{3}-\d{1,8})\b`)
	lineInMessage     = regexp.MustCompile(`(?i)\bl[ií]nea\W{1,3}(\d{1,5})\b`)
)

// Blames returns the index of the line that a summary's refusal names, given
// the summary's documents in order. A line number wins over a document's name,
// which may be that of a note's original.
func (r Reply) Blames(lines []receipt.Name) (index int, named bool) {
	if match := lineInMessage.FindStringSubmatch(r.Message); match != nil {
		if line, _ := strconv.Atoi(match[1]); line >= 1 && line <= len(lines) {
			return line - 1, true
		}
	}
	for _, match := range documentInMessage.FindAllStringSubmatch(r.Message, -1) {
		typeCode, label := match[1], unpadded(match[2])
		for i, line := range lines {
			if line.Label() == label && (typeCode == "" || typeCode == line.Type.Code()) {
				return i, true
			}
		}
	}
	return 0, false
}
