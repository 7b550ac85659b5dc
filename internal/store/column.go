package store

import (
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/go-json-experiment/json"
)

// The types here adapt a field to its column, for writing and for reading.

// optional stores an empty string as NULL.
type optional struct{ text *string }

func (o optional) Value() (driver.Value, error) {
	return sql.NullString{String: *o.text, Valid: *o.text != ""}.Value()
}

func (o optional) Scan(source any) error {
	var column sql.NullString
	err := column.Scan(source)
	*o.text = column.String
	return err
}

// millis stores an instant as Unix milliseconds, and the zero time as NULL.
type millis struct{ at *time.Time }

func (m millis) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: m.at.UnixMilli(), Valid: !m.at.IsZero()}.Value()
}

func (m millis) Scan(source any) error {
	var column sql.NullInt64
	err := column.Scan(source)
	*m.at = time.Time{}
	if column.Valid {
		*m.at = time.UnixMilli(column.Int64).UTC()
	}
	return err
}

// jsonColumn stores a value as JSON text, and a nil pointer as NULL.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	if err != nil || string(text) == "null" {
		return nil, err
	}
	return string(text), nil
}

func (c jsonColumn[T]) Scan(source any) error {
	var column sql.NullString
	if err := column.Scan(source); err != nil || !column.Valid {
		return err
	}
	return json.Unmarshal([]byte(column.String), c.value)
}
