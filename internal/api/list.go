package api

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// listPage returns the page that the query asks for. It reads one row more, to learn if another page follows.
func listPage[Row, Shown any](c *call, rows func(store.Page) ([]Row, error), id func(Row) string, show func(Row) (Shown, error)) (view.List[Shown], error) {
	var list view.List[Shown]
	found, err := rows(store.Page{Before: c.query.Get("cursor"), Limit: c.limit() + 1})
	if err != nil {
		return list, err
	}
	size := 0
	for i, row := range found {
		if c.pageIsFull(i, size) {
			list.NextCursor = new(id(found[i-1]))
			break
		}
		shown, err := show(row)
		if err != nil {
			return list, err
		}
		if document, ok := any(shown).(jsontext.Value); ok {
			size += len(document) // nothing else is ever large
		}
		list.Data = append(list.Data, shown)
	}
	return list, nil
}

func (c *call) pageIsFull(items, size int) bool { return items == c.limit() || size >= maxPageBytes }

// plainly adapts a view that cannot fail to listPage.
func plainly[Row, Shown any](show func(Row) Shown) func(Row) (Shown, error) {
	return func(row Row) (Shown, error) { return show(row), nil }
}
