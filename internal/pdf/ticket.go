package pdf

import (
	"strings"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

// longestTicket is the most that one page of a ticket measures; printer drivers refuse much more.
const longestTicket = 1000.0

// till is a thermal printer's paper, on which everything is black.
type till struct {
	// printable is the width that the print head reaches.
	width, printable float64
	fontSize, qrSide float64
}

var (
	roll80 = till{width: 80, printable: 72, fontSize: 8.5, qrSide: 34}
	roll58 = till{width: 58, printable: 48, fontSize: 7.5, qrSide: 31}
)

// ticket lays a receipt out for a till roll.
type ticket struct {
	roll
	Receipt
	all                span
	text, small, large style
}

func (t till) pages(r Receipt, logo shape) []page {
	const margin = 4
	blank := ticket{
		Receipt: r, all: span{(t.width - t.printable) / 2, t.printable},
		text: style{size: t.fontSize}, small: style{size: t.fontSize - 1.2}, large: style{size: t.fontSize + 2.5, bold: true},
	}
	body, head, headings := blank, blank, blank
	head.warnings()
	head.name()
	headings.headings()

	body.reserve(len(r.Document.Lines))
	body.warnings()
	body.issuer(logo)
	body.name()
	body.parties()
	body.items()
	body.totals()
	body.sections()
	body.verification(t.qrSide)

	sheet := paper{width: t.width, top: margin, bottom: longestTicket - 3*margin, runningHead: &head.roll, headings: &headings.roll}
	pages := sheet.cut(&body.roll)
	for i := range pages {
		if len(pages) > 1 {
			folio := blank
			folio.y += 2
			folio.line(folio.all, folio.small, centre, pageNumber(i, len(pages)))
			pages[i].add(&folio.roll)
		}
		pages[i].height = pages[i].used + margin
	}
	return pages
}

func (t *ticket) divider() { t.rule(t.all, colour{}, 1.4) }

func (t *ticket) centred(s style, text string) { t.paragraph(t.all, s, centre, text) }

func (t *ticket) warnings() {
	for _, warning := range warnings(t.Receipt) {
		top := t.y
		t.y += 1.2
		for part := range strings.SplitSeq(warning, " · ") {
			t.line(t.all.inset(1), t.text.strong(), centre, part)
		}
		height := t.y + 1.2 - top
		t.y = top
		t.place(frameMark, t.all.inset(0.2), height, colour{})
		t.y += height + 2.5
	}
}

func (t *ticket) issuer(logo shape) {
	if logo > 0 {
		width, height := logo.within(t.all.width*0.7, 20)
		t.place(logoMark, t.all.inset((t.all.width-width)/2), height, colour{})
		t.y += height + 2
	}
	heading, legal := issuerNames(t.Document.Issuer)
	t.centred(t.large, heading)
	t.centred(t.text, legal)
	t.centred(t.text.strong(), "RUC "+t.Document.Issuer.RUC)
	for _, place := range issuerPlaces(t.Document) {
		t.centred(t.small, place)
	}
	t.divider()
}

func (t *ticket) name() {
	t.line(t.all, t.text.strong(), centre, title(t.Document))
	t.line(t.all, t.large, centre, t.Document.Label())
	t.divider()
}

// fields sets each value opposite its label or, if it is too long for that, below.
func (t *ticket) fields(fields []field) {
	for _, f := range fields {
		if t.text.width(encode(f.label+"   "+f.value)) <= t.all.width {
			t.pair(t.all, t.text, f.label, f.value)
			t.allowCut(true)
		} else {
			t.paragraph(t.all, t.text, left, f.label+": "+f.value)
		}
	}
}

func (t *ticket) parties() {
	t.fields(termFields(t.Document))
	t.divider()
	t.line(t.all, t.small, left, "Cliente")
	t.paragraph(t.all, t.text.strong(), left, spanish.Buyer(t.Document))
	t.fields(buyerFields(t.Document))
	t.divider()
	if references := referenceFields(t.Document); len(references) > 0 {
		t.fields(references)
		t.divider()
	}
	t.endPart()
}

func (t *ticket) headings() {
	t.pair(t.all, t.small.strong(), "Descripción, cant. × precio", "Importe")
	t.y -= 0.6
	t.rule(t.all, colour{}, 1)
}

func (t *ticket) items() {
	t.headings()
	for i := range t.Document.Lines {
		t.inTable = true
		t.item(&t.Document.Lines[i])
		if t.inTable = i < len(t.Document.Lines)-1; t.inTable {
			t.y += 1.3
		} else {
			t.divider()
		}
		t.endPart()
	}
}

// item writes a line in shelf prices, so that the right-hand column adds up to what the lines cost.
func (t *ticket) item(line *receipt.Line) {
	t.paragraph(t.all, t.text.strong(), left, line.Description)
	paid := line.Total - line.ICBPER
	gross := paid
	if line.Discount != 0 && !line.Affectation.Free() {
		gross = max(paid, line.UnitPrice.Times(line.Quantity))
	}
	measure := spanish.Number(line.Quantity) + " " + receipt.Units.Name(line.Unit) + " × " + unitFigure(line.UnitPrice, line.Quantity)
	t.pair(t.all, t.text, measure, spanish.Amount(gross))
	if gross != paid {
		t.pair(t.all, t.text, "Descuento", spanish.Amount(paid-gross))
	}
	if line.ICBPER != 0 {
		t.pair(t.all, t.text, "Impuesto a las bolsas", spanish.Amount(line.ICBPER))
	}
	remarks := []string{"Valor " + spanish.Amount(line.Value)}
	for _, tax := range lineTaxes {
		if amount := tax.of(line); amount != 0 {
			remarks = append(remarks, tax.name+" "+spanish.Amount(amount))
		}
	}
	t.paragraph(t.all, t.small, left, joined(append(remarks, lineRemarks(line)...)))
}

func (t *ticket) totals() {
	rows := spanish.Totals(t.Document)
	for i, row := range rows {
		if row.Kind == spanish.Total {
			t.y += 0.8
			t.pair(t.all, t.large, row.Label, row.Value())
			t.y += 0.8
			continue
		}
		t.pair(t.all, t.text, row.Label, row.Value())
		if row.Kind == spanish.Memo && rows[i+1].Kind != spanish.Memo {
			t.divider()
		}
	}
	t.y += 0.8
	t.paragraph(t.all, t.small, left, inWords(t.Document))
	for _, legend := range t.Document.Legends {
		t.y += 1
		t.paragraph(t.all, t.small, left, legend.Text)
	}
	t.divider()
}

func (t *ticket) sections() {
	for _, section := range closingSections(t.Document) {
		t.line(t.all, t.text.strong(), left, section.heading)
		t.fields(section.fields)
		t.divider()
	}
	if note := t.Document.Note; note != "" {
		t.line(t.all, t.text.strong(), left, "OBSERVACIONES")
		t.paragraph(t.all, t.text, left, note)
		t.divider()
	}
}

func (t *ticket) verification(side float64) {
	const quietZone = 2.6
	t.y += quietZone
	t.place(qrMark, t.all.inset((t.all.width-side)/2), side, colour{})
	t.y += side + quietZone
	t.centred(t.small, representation(t.Document))
	t.y += 1
	t.line(t.all, t.small, centre, "Valor resumen:")
	t.line(t.all, t.small, centre, t.Hash)
	if t.URL != "" {
		t.y += 1
		t.line(t.all, t.small, centre, lookUp)
		t.link(t.all, t.small, centre, t.URL)
	}
}
