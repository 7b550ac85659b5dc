package pdf

import "slices"

// page is strips of rolls laid on a sheet.
type page struct {
	width, height float64
	strips        []strip
	// used is how far down the sheet the strips reach.
	used float64
}

// strip is marks, and how far they move down to land on their page.
type strip struct {
	marks []mark
	shift float64
}

// add lays a whole roll below what the page has.
func (p *page) add(r *roll) { p.addBetween(r, cut{}, cut{y: r.y, marks: len(r.marks)}) }

func (p *page) addBetween(r *roll, from, to cut) {
	p.strips = append(p.strips, strip{r.marks[from.marks:to.marks], p.used - from.y})
	p.used += to.y - from.y
}

// paper says how a roll is cut into pages.
type paper struct {
	width float64
	// top and bottom bound the text on a page.
	top, bottom float64
	// Each page after the first opens with the running head and, within the table, its headings.
	runningHead, headings *roll
}

// cut lays the body on as many pages as it needs.
func (p paper) cut(body *roll) []page {
	body.endPart()
	fullRoom := p.bottom - p.top - p.runningHead.y - p.headings.y
	var pages []page
	for from, cuts := (cut{}), body.cuts; len(cuts) > 0; {
		next := page{width: p.width, used: p.top}
		if len(pages) > 0 {
			next.add(p.runningHead)
		}
		if from.inTable {
			next.add(p.headings)
		}
		end := bestCut(cuts, from.y+p.bottom-next.used, fullRoom)
		next.addBetween(body, from, cuts[end])
		pages = append(pages, next)
		from, cuts = cuts[end], cuts[end+1:]
	}
	return pages
}

// bestCut picks the lowest cut above limit. Rather than split a part, it moves
// the part to the next page, if it fits in the room there.
func bestCut(cuts []cut, limit, room float64) int {
	lowest, betweenParts := 0, -1
	for i := 0; i < len(cuts) && cuts[i].y <= limit; i++ {
		lowest = i
		if !cuts[i].reluctant {
			betweenParts = i
		}
	}
	if betweenParts < 0 || betweenParts == lowest {
		return lowest
	}
	partEnd := lowest + slices.IndexFunc(cuts[lowest:], func(c cut) bool { return !c.reluctant })
	if cuts[partEnd].y-cuts[betweenParts].y <= room {
		return betweenParts
	}
	return lowest
}
