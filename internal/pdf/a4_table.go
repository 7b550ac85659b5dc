package pdf

import (
	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/spanish"
)

const (
	cellPadding = 1.7
	// leastDescription is the width that figures may not take from descriptions; they shrink instead.
	leastDescription = 52.0
	// Beyond ampleDescription, spare width goes between the columns.
	ampleDescription = 72.0
)

var cellText = style{size: 8, colour: ink}

// column is a heading and a one-line cell for each line of the document.
type column struct {
	heading string
	align   alignment
	cells   []glyphs
	at      span
}

// table is the document's lines in columns as wide as their contents.
type table struct {
	lines       []receipt.Line
	columns     []column
	description span
	// scale is below 1 when the figures are too wide at their usual size.
	scale float64
}

// columnsBeforeDescription are the quantity and the unit.
const columnsBeforeDescription = 2

func newTable(d *receipt.Document) *table {
	t := &table{lines: d.Lines}
	t.add("Cant.", right, func(l *receipt.Line) string { return spanish.Number(l.Quantity) })
	t.add("Unidad", left, func(l *receipt.Line) string { return receipt.Units.Name(l.Unit) })
	t.add("V. unit.", right, func(l *receipt.Line) string { return unitFigure(l.UnitValue, l.Quantity) })
	t.add("P. unit.", right, func(l *receipt.Line) string { return unitFigure(l.UnitPrice, l.Quantity) })
	t.addIfAny("Dscto.", func(l *receipt.Line) decimal.Money { return l.Discount })
	t.add("Valor", right, func(l *receipt.Line) string { return spanish.Amount(l.Value) })
	for _, tax := range lineTaxes {
		t.addIfAny(tax.name, tax.of)
	}
	t.add("Importe", right, func(l *receipt.Line) string { return spanish.Amount(l.Total) })
	t.measure()
	return t
}

func (t *table) add(heading string, align alignment, cell func(*receipt.Line) string) {
	cells := make([]glyphs, len(t.lines))
	for i := range t.lines {
		cells[i] = encode(cell(&t.lines[i]))
	}
	t.columns = append(t.columns, column{heading: heading, align: align, cells: cells})
}

// addIfAny adds a column of amounts unless all are zero.
func (t *table) addIfAny(heading string, amount func(*receipt.Line) decimal.Money) {
	for i := range t.lines {
		if amount(&t.lines[i]) != 0 {
			t.add(heading, right, func(l *receipt.Line) string { return spanish.Amount(amount(l)) })
			return
		}
	}
}

// measure gives each column its place, and the description whatever is left.
func (t *table) measure() {
	widths, sum := make([]float64, len(t.columns)), 0.0
	for i, c := range t.columns {
		widths[i] = cellText.strong().width(encode(c.heading))
		for _, cell := range c.cells {
			widths[i] = max(widths[i], cellText.width(cell))
		}
		widths[i] += 2*cellPadding + 0.01
		sum += widths[i]
	}
	t.scale = min(1, (a4All.width-leastDescription)/sum)
	stretch := max(t.scale, min(1.3, (a4All.width-ampleDescription)/sum))
	rest := a4All
	for i := range t.columns {
		var at span
		if i == columnsBeforeDescription {
			at, rest = rest.split(a4All.width-sum*stretch, 0)
			t.description = at.inset(cellPadding)
		}
		at, rest = rest.split(widths[i]*stretch, 0)
		t.columns[i].at = at.inset(cellPadding * t.scale)
	}
}

// row writes a line's cells, with the first line of its description among them.
func (t *table) row(r *roll, s style, description glyphs, cell func(*column) glyphs) {
	figures := s
	figures.size *= t.scale
	for i := range t.columns {
		if i == columnsBeforeDescription {
			r.put(t.description, s, left, description)
		}
		c := &t.columns[i]
		r.y += s.baseline() - figures.baseline()
		r.put(c.at, figures, c.align, cell(c))
		r.y -= s.baseline() - figures.baseline()
	}
	r.y += s.lineHeight()
}

func (t *table) headings(r *roll) {
	const padding = 1.7
	s := cellText.strong().in(accent)
	r.place(fillMark, a4All, s.lineHeight()+2*padding, tint)
	r.y += padding
	t.row(r, s, encode("Descripción"), func(c *column) glyphs { return encode(c.heading) })
	r.y += padding
}

func (t *table) write(r *roll) {
	const padding, manyRows = 1.3, 5
	t.headings(r)
	r.inTable = true
	for i := range t.lines {
		line := &t.lines[i]
		description := cellText.wrap(encode(line.Description), t.description.width)
		if len(description) == 0 {
			description = []glyphs{""}
		}
		r.y += padding
		t.row(r, cellText, description[0], func(c *column) glyphs { return c.cells[i] })
		r.lines(t.description, cellText, left, description[1:])
		r.paragraph(t.description, a4Small, left, joined(lineRemarks(line)))
		r.y += padding
		r.rule(a4All, hairline, 0)
		r.inTable = i < len(t.lines)-1
		// The last of many lines goes wherever the totals go, so that they do not stand alone.
		r.allowCut(!r.inTable && i >= manyRows)
	}
}
