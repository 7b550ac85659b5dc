package web

import (
	"maps"

	"github.com/unavez/unavez/internal/store"
)

const (
	cursorParameter = "antes"
	pageSize        = 25
)

// listing is one page of rows, and the link to older ones if there are any.
type listing[Row any] struct {
	Rows  []Row
	Older string
}

// listPage reads the page that the address asks for, and one row more to learn if another follows.
func listPage[Row any](v *visit, rows func(store.Page) ([]Row, error), id func(Row) string) (listing[Row], error) {
	found, err := rows(store.Page{Before: v.query.Get(cursorParameter), Limit: pageSize + 1})
	if err != nil || len(found) <= pageSize {
		return listing[Row]{Rows: found}, err
	}
	query := maps.Clone(v.query)
	query.Set(cursorParameter, id(found[pageSize-1]))
	return listing[Row]{found[:pageSize], "?" + query.Encode()}, nil
}
