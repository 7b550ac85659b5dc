package pdf

import "github.com/unavez/unavez/internal/spanish"

const (
	a4Width, a4Height = 210.0, 297.0
	a4Margin          = 14.0
	// a4Side is the width of the right-hand column: the title's box, the terms and the totals.
	a4Side = 68.0
)

var (
	ink       = colour{28, 33, 41}
	muted     = colour{96, 105, 118}
	accent    = colour{24, 55, 96}
	hairline  = colour{208, 214, 222}
	tint      = colour{236, 241, 247}
	alarm     = colour{176, 28, 28}
	alarmTint = colour{253, 236, 236}
	white     = colour{255, 255, 255}

	a4Text    = style{size: 8.5, colour: ink}
	a4Label   = style{size: 8.5, colour: muted}
	a4Small   = style{size: 7, colour: muted}
	a4Heading = style{size: 7.5, bold: true, colour: accent}

	a4All           = span{a4Margin, a4Width - 2*a4Margin}
	a4Main, a4Aside = a4All.split(a4All.width-a4Side-8, 8)
)

// a4 lays a receipt out for A4 paper.
type a4 struct {
	roll
	Receipt
}

func a4Pages(r Receipt, logo shape) []page {
	table := newTable(r.Document)
	body, head, headings, foot := a4{Receipt: r}, a4{Receipt: r}, a4{Receipt: r}, a4{Receipt: r}
	head.runningHead()
	table.headings(&headings.roll)
	foot.verification()

	body.reserve(len(r.Document.Lines))
	body.warnings()
	body.letterhead(logo)
	body.parties()
	table.write(&body.roll)
	body.totals()
	// The QR has its room kept here, and is then set at the foot of the last page.
	body.y += foot.y

	sheet := paper{width: a4Width, top: a4Margin, bottom: a4Height - a4Margin - 3, runningHead: &head.roll, headings: &headings.roll}
	pages := sheet.cut(&body.roll)
	last := &pages[len(pages)-1]
	last.used = sheet.bottom - foot.y
	last.add(&foot.roll)
	for i := range pages {
		var folio roll
		folio.rule(a4All, hairline, 1.2)
		folio.pair(a4All, a4Small, "RUC "+r.Document.Issuer.RUC+" · "+spanish.Name(r.Document.Name), pageNumber(i, len(pages)))
		pages[i].height, pages[i].used = a4Height, sheet.bottom
		pages[i].add(&folio)
	}
	return pages
}

// band writes centred text on a filled strip.
func (a *a4) band(at span, height float64, fill colour, s style, text string) {
	a.place(fillMark, at, height, fill)
	a.middle(at.inset(2), height, s, text)
}

// middle writes one line in the middle of a row.
func (a *a4) middle(at span, height float64, s style, text string) {
	padding := (height - s.lineHeight()) / 2
	a.y += padding
	a.line(at, s, centre, text)
	a.y += padding
}

func (a *a4) warnings() {
	for _, warning := range warnings(a.Receipt) {
		a.band(a4All, 8, alarmTint, style{size: 11, bold: true, colour: alarm}, warning)
		a.y += 4
	}
}

func (a *a4) runningHead() {
	a.warnings()
	name, _ := issuerNames(a.Document.Issuer)
	s := style{size: 10, bold: true, colour: accent}
	issuer, document := a4All.split(a4All.width/2, 4)
	if lines := s.wrap(encode(name), issuer.width); len(lines) > 0 {
		a.put(issuer, s, left, lines[0])
	}
	a.line(document, s, right, title(a.Document)+" "+a.Document.Label())
	a.y += 3
}

func (a *a4) letterhead(logo shape) {
	a.columns(a.titleBox, func() { a.issuer(logo) })
	a.y += 7
	a.endPart()
}

func (a *a4) titleBox() {
	const row = 9.5
	a.place(frameMark, a4Aside, 3*row, accent)
	s := style{size: 12, bold: true, colour: ink}
	a.middle(a4Aside, row, s, "RUC "+a.Document.Issuer.RUC)
	a.band(a4Aside, row, accent, style{size: 10, bold: true, colour: white}, title(a.Document))
	a.middle(a4Aside, row, s, a.Document.Label())
}

// issuer sets a wide logo above the names, and a compact one beside them.
func (a *a4) issuer(logo shape) {
	at, logoBottom := a4Main, 0.0
	if logo > 1.8 {
		width, height := logo.within(62, 15)
		a.place(logoMark, span{at.x, width}, height, colour{})
		a.y += height + 2.5
	} else if logo > 0 {
		width, height := logo.within(32, 28)
		a.place(logoMark, span{at.x, width}, height, colour{})
		_, at = at.split(width, 5)
		logoBottom = a.y + height
		a.y += height / 6
	}
	heading, legal := issuerNames(a.Document.Issuer)
	s := style{size: 15, bold: true, colour: accent}
	s.size = max(10.5, s.shrunk(encode(heading), at.width-0.1).size)
	a.paragraph(at, s, left, heading)
	a.y += 0.8
	a.paragraph(at, a4Text.strong(), left, legal)
	for _, place := range issuerPlaces(a.Document) {
		a.paragraph(at, a4Label, left, place)
	}
	a.y = max(a.y, logoBottom)
}

func (a *a4) heading(at span, text string) {
	a.line(at, a4Heading, left, text)
	a.y -= 0.6
	a.rule(at, hairline, 1.1)
}

// fields writes labels and values in two columns.
func (a *a4) fields(at span, fields []field) {
	widest := 0.0
	for _, f := range fields {
		widest = max(widest, a4Label.width(encode(f.label)))
	}
	labels, values := at.split(widest+0.1, 3)
	for _, f := range fields {
		a.put(labels, a4Label, left, encode(f.label))
		a.paragraph(values, a4Text, left, f.value)
		a.y += 0.4
	}
}

func (a *a4) parties() {
	a.columns(func() {
		a.heading(a4Aside, "DATOS DEL COMPROBANTE")
		a.fields(a4Aside, termFields(a.Document))
	}, func() {
		a.heading(a4Main, "CLIENTE")
		a.paragraph(a4Main, style{size: 10, bold: true, colour: ink}, left, spanish.Buyer(a.Document))
		a.y += 0.6
		a.fields(a4Main, buyerFields(a.Document))
	})
	if references := referenceFields(a.Document); len(references) > 0 {
		a.y += 3.5
		a.heading(a4All, "REFERENCIAS")
		a.fields(a4All, references)
	}
	a.y += 5
	a.endPart()
}
