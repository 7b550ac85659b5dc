package web

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/unavez/unavez/internal/spanish"
)

// maxRows bounds each list in a form.
const maxRows = 200

var tooManyRows = spanish.Complaint("Aquí caben hasta " + strconv.Itoa(maxRows) + " filas.")

func rowAt(list string, index int) string { return list + "/" + strconv.Itoa(index) }

// rows returns the pointers of a list's rows. It first drops those in which none of the
// telling fields is filled and closes the gaps, so that the form and the request count alike.
func (f *form) rows(list string, telling ...string) (kept []string) {
	moves := map[string]string{}
	for i := range maxRows {
		if row := rowAt(list, i); slices.ContainsFunc(telling, func(field string) bool { return f.text(row+field) != "" }) {
			moves[row] = rowAt(list, len(kept))
			kept = append(kept, moves[row])
		}
	}
	values := url.Values{}
	for name, value := range f.values {
		rest, listed := strings.CutPrefix(name, list+"/")
		index, field, _ := strings.Cut(rest, "/")
		if position, err := strconv.Atoi(index); !listed {
			values[name] = value
		} else if err != nil || position >= maxRows {
			f.cannotRead(list, tooManyRows)
		} else if row := moves[list+"/"+index]; row != "" {
			values[row+"/"+field] = value
		}
	}
	f.values = values
	return kept
}

// Rows returns the pointers of the rows to show: those that hold a field, and one more if
// there is none or the person asked for it.
func (f *form) Rows(list, field string) (shown []string) {
	for len(shown) < maxRows && f.values.Has(rowAt(list, len(shown))+field) {
		shown = append(shown, rowAt(list, len(shown)))
	}
	if len(shown) == 0 || len(shown) < maxRows && f.text(addField) == list {
		shown = append(shown, rowAt(list, len(shown)))
	}
	return shown
}

// addField is the name of the buttons that add a row to the list that is their value.
const addField = "add"

// Adding reports whether a row is the one just asked for.
func (f *form) Adding(row, field string) bool {
	return f.checked(addField) && strings.HasPrefix(row, f.text(addField)) && !f.values.Has(row+field)
}
