package web

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// needsAttention is offered among the statuses, though a document of any status may need a person.
const needsAttention = "atencion"

var (
	// labelPattern is F001-42 as it is printed, typed or read out: F001 00000042.
	labelPattern  = regexp.MustCompile(`^([A-Z0-9]{4})[\s\p{Pd}]+(\d{1,8})$`)
	seriesPattern = regexp.MustCompile(`^[FB][A-Z0-9]{3}$`)
)

// parseLabel returns a name without its type.
func parseLabel(text string) (name receipt.Name, ok bool) {
	parts := labelPattern.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return name, false
	}
	number, _ := strconv.ParseInt(parts[2], 10, 64) // the pattern took only digits
	return receipt.Name{Series: parts[1], Number: number}, number > 0
}

func searchDocuments(v *visit) error {
	v.Form = newForm(maps.Clone(v.query))
	var found listing[*store.Document]
	filters, err := v.Form.filters()
	if err != nil {
		v.refuse(err)
	}
	for _, filter := range filters {
		found, err = listPage(v, func(page store.Page) ([]*store.Document, error) {
			return v.read().Documents(v.scope(), filter, page)
		}, func(d *store.Document) string { return d.ID })
		if err != nil {
			return err
		}
		if len(found.Rows) > 0 {
			break
		}
	}
	rows, err := v.documentRows(found.Rows)
	if err != nil {
		return err
	}
	return render(v, "documents", "Comprobantes", listing[documentRow]{rows, found.Older})
}

// filters returns each thing that the search may mean, the likeliest first.
func (f *form) filters() ([]store.DocumentFilter, error) {
	kind, status, text := f.text("tipo"), f.text("estado"), f.text("q")
	base := store.DocumentFilter{Name: receipt.Name{Type: receipt.Type(kind)}, Status: receipt.Status(status), From: f.date("desde"), To: f.date("hasta")}
	if len(f.unread) > 0 || !offers(choices["anyType"], kind) || !offers(choices["anyStatus"], status) {
		return nil, fault.New(fault.FilterInvalid, "A filter has an unknown value.")
	}
	if status == needsAttention {
		base.Status, base.Attention = "", store.AnyAttention
	}
	if text == "" {
		return []store.DocumentFilter{base}, nil
	}
	return meanings(text, base), nil
}

func meanings(text string, base store.DocumentFilter) (filters []store.DocumentFilter) {
	byName, byCustomer, byExternalID := base, base, base
	if name, ok := parseLabel(text); ok {
		byName.Series, byName.Number = name.Series, name.Number
		filters = append(filters, byName)
	} else if byName.Series = strings.ToUpper(text); seriesPattern.MatchString(byName.Series) {
		filters = append(filters, byName)
	}
	// A passport's letters are kept as they were given, which is usually in capitals.
	if number := receipt.IDNumber(text); number != "" {
		for _, spelling := range slices.Compact([]string{number, strings.ToUpper(number)}) {
			byCustomer.Customer = spelling
			filters = append(filters, byCustomer)
		}
	}
	byExternalID.ExternalID = text
	return append(filters, byExternalID)
}
