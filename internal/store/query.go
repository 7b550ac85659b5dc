package store

import (
	"strconv"
	"strings"
)

// all returns every row of a query.
func all[T any](q Queries, scan func(row) (T, error), sql string, args ...any) ([]T, error) {
	var items []T
	err := q.reader.query(sql, args, func(r row) error {
		item, err := scan(r)
		items = append(items, item)
		return err
	})
	return items, err
}

// one returns the only row of a query, or T's zero value if there is none.
func one[T any](q Queries, scan func(row) (T, error), sql string, args ...any) (item T, err error) {
	err = q.reader.query(sql, args, func(r row) (err error) {
		item, err = scan(r)
		return err
	})
	return item, err
}

// scanValue reads a row of one column.
func scanValue[T any](r row) (value T, err error) {
	err = r.Scan(&value)
	return value, err
}

func (tx *Tx) exec(sql string, args ...any) (affected int64, err error) {
	return tx.session.exec(sql, args)
}

func (tx *Tx) send(sql string, args ...any) error { return tx.session.send(sql, args) }

// rowLock ends a SELECT whose rows the transaction may change. SQLite's one writer needs none.
func (tx *Tx) rowLock() string {
	if tx.postgres {
		return ` FOR NO KEY UPDATE`
	}
	return ""
}

// where builds a query's conditions, keeping every value in a parameter.
type where struct {
	conditions []string
	args       []any
}

// bind adds a parameter and returns its placeholder.
func (w *where) bind(value any) string {
	w.args = append(w.args, value)
	return "$" + strconv.Itoa(len(w.args))
}

func (w *where) add(condition string) { w.conditions = append(w.conditions, condition) }

// compare adds a condition such as "series =" with its value, unless the value is zero.
func compare[T comparable](w *where, left string, value T) {
	if value != *new(T) {
		w.add(left + " " + w.bind(value))
	}
}

// among adds the condition that a column has one of at least one value.
func among[T any](w *where, column string, values []T) {
	placeholders := make([]string, len(values))
	for i, value := range values {
		placeholders[i] = w.bind(value)
	}
	w.add(column + " IN (" + strings.Join(placeholders, ", ") + ")")
}

func (w *where) String() string {
	if len(w.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(w.conditions, " AND ")
}

// Page asks for up to Limit rows, newest first, that are older than the id Before.
type Page struct {
	Before string
	Limit  int
}

// page returns the conditions followed by the order and the limit of one page.
func (w *where) page(idColumn string, page Page) string {
	compare(w, idColumn+" <", page.Before)
	return w.String() + " ORDER BY " + idColumn + " DESC LIMIT " + w.bind(page.Limit)
}
