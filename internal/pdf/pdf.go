// Package pdf prints a document on A4 paper or on a till roll.
//
// A layout writes marks on an endless roll, the roll is cut into pages, and
// the pages are painted. All lengths are millimetres and font sizes points.
package pdf

import (
	"fmt"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
)

// Format is a kind of paper.
type Format string

const (
	A4       Format = "a4"
	Ticket80 Format = "ticket80"
	Ticket58 Format = "ticket58"
)

// Formats lists every format, the default first.
var Formats = []Format{A4, Ticket80, Ticket58}

// Receipt is a document with what else its printed form shows.
type Receipt struct {
	Document *receipt.Document
	// Hash is the XML's DigestValue.
	Hash   string
	Status receipt.Status
	Test   bool
	// Logo is what PrepareLogo returned, or empty.
	Logo []byte
	// URL is the buyer's page, or empty.
	URL string
}

// Render returns the PDF. The same input gives the same bytes, and calls may run concurrently.
func Render(r Receipt, format Format) ([]byte, error) {
	logo, err := logoShape(r.Logo)
	if err != nil {
		return nil, fmt.Errorf("reading the logo: %w", err)
	}
	switch format {
	case A4:
		return paint(r, a4Pages(r, logo))
	case Ticket80:
		return paint(r, roll80.pages(r, logo))
	case Ticket58:
		return paint(r, roll58.pages(r, logo))
	default:
		return nil, fault.New(fault.FilterInvalid, "The format must be one of %s.", Formats)
	}
}
