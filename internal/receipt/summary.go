package receipt

import (
	"strconv"
	"strings"
)

// SummaryKind is the prefix of a summary's name.
type SummaryKind string

const (
	// DailySummary reports or voids boletas and their notes.
	DailySummary SummaryKind = "RC"
	// VoidedSummary, the comunicación de baja, voids facturas and their notes.
	VoidedSummary SummaryKind = "RA"
)

// MaxSummaryLines is SUNAT's limit for a daily summary; bajas keep to it too.
const MaxSummaryLines = 500

// Summary reports or voids documents that share an issue date.
type Summary struct {
	Kind SummaryKind
	// Date is the day on which the summary is made, and Number counts that day's summaries.
	Date   Date
	Number int
	Issuer Issuer
	Lines  []SummaryLine
}

// SummaryLine is one document in a summary.
type SummaryLine struct {
	Document *Document
	// VoidReason is empty when the line reports the document.
	VoidReason string
}

// Label is the summary's identifier: RC-20270131-1.
func (s *Summary) Label() string {
	return string(s.Kind) + "-" + strings.ReplaceAll(string(s.Date), "-", "") + "-" + strconv.Itoa(s.Number)
}

// FileName is SUNAT's name for the summary's files, without an extension.
func (s *Summary) FileName() string { return s.Issuer.RUC + "-" + s.Label() }
