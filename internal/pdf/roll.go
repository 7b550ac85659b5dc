package pdf

import "math"

type markKind uint8

const (
	textMark markKind = iota
	fillMark
	frameMark
	logoMark
	qrMark
	linkMark
)

// mark is one thing to paint. Text stands on y; everything else hangs from it.
type mark struct {
	kind                markKind
	x, y, width, height float64
	style               style
	text                glyphs
}

type alignment float64

// An alignment is the share of a line's spare room that goes before the text.
const (
	left   alignment = 0
	centre alignment = 0.5
	right  alignment = 1
)

// span is a stretch across the paper.
type span struct{ x, width float64 }

// split returns the first width of the span, and what remains after a gap.
func (s span) split(width, gap float64) (span, span) {
	return span{s.x, width}, span{s.x + width + gap, s.width - width - gap}
}

func (s span) inset(by float64) span { return span{s.x + by, s.width - 2*by} }

// roll is endless paper, written from the top down.
type roll struct {
	marks []mark
	y     float64
	cuts  []cut
	// floor is the bottom of a side column, above which no cut may fall.
	floor float64
	// inTable says that a page beginning here repeats the table's headings.
	inTable bool
}

// reserve makes room for the marks of a usual document, which spares copying them as they grow.
func (r *roll) reserve(lines int) { r.marks = make([]mark, 0, 64+10*lines) }

// cut is a place where a page may end.
type cut struct {
	y     float64
	marks int
	// reluctant cuts are used only in a part too long for any page.
	reluctant bool
	inTable   bool
}

// endPart ends a part that should stay on one page.
func (r *roll) endPart() { r.allowCut(false) }

func (r *roll) allowCut(reluctant bool) {
	if r.y >= r.floor {
		r.cuts = append(r.cuts, cut{r.y, len(r.marks), reluctant, r.inTable})
	}
}

// columns writes two things side by side. Only the second may be longer than a page.
func (r *roll) columns(short, long func()) {
	top := r.y
	r.floor = math.Inf(1)
	short()
	r.floor, r.y = r.y, top
	long()
	r.y = max(r.y, r.floor)
}

// put writes one line of text, shrunk if need be, without moving down.
func (r *roll) put(at span, s style, align alignment, text glyphs) {
	y := r.y + s.baseline()
	s = s.shrunk(text, at.width)
	x := at.x + (at.width-s.width(text))*float64(align)
	r.marks = append(r.marks, mark{kind: textMark, x: x, y: y, style: s, text: text})
}

// line writes text on a line of its own.
func (r *roll) line(at span, s style, align alignment, text string) {
	r.put(at, s, align, encode(text))
	r.y += s.lineHeight()
}

// paragraph writes wrapped text; empty text takes no room.
func (r *roll) paragraph(at span, s style, align alignment, text string) {
	r.lines(at, s, align, s.wrap(encode(text), at.width))
}

func (r *roll) lines(at span, s style, align alignment, lines []glyphs) {
	for _, line := range lines {
		r.put(at, s, align, line)
		r.y += s.lineHeight()
		r.allowCut(true)
	}
}

// pair writes a label on the left and a value on the right of one line.
func (r *roll) pair(at span, s style, label, value string) {
	name, figure := encode(label), encode(value)
	fitted := s.shrunk(name+"   "+figure, at.width)
	r.put(at, fitted, left, name)
	r.put(at, fitted, right, figure)
	r.y += s.lineHeight()
}

// place puts a shape or a picture at the current height without moving down.
func (r *roll) place(kind markKind, at span, height float64, c colour) {
	r.marks = append(r.marks, mark{kind: kind, x: at.x, y: r.y, width: at.width, height: height, style: style{colour: c}})
}

// rule draws a hairline with room above and below.
func (r *roll) rule(at span, c colour, room float64) {
	const thickness = 0.18
	r.y += room
	r.place(fillMark, at, thickness, c)
	r.y += thickness + room
}

// link writes the buyer's address so that a click on it opens the page.
func (r *roll) link(at span, s style, align alignment, url string) {
	r.place(linkMark, at, float64(len(s.wrap(encode(url), at.width)))*s.lineHeight(), colour{})
	r.paragraph(at, s, align, url)
}
