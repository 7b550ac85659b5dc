package api

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/storable"
	"github.com/unavez/unavez/internal/store"
)

const (
	defaultLimit = 50
	maxLimit     = 100
	// maxPageBytes ends a page early when its documents have hundreds of lines.
	maxPageBytes = 2 << 20
)

// parameter is one name that an endpoint's query may have.
type parameter struct {
	name, doc string
	required  bool
	// At most one of these narrows the value, which is any text otherwise.
	oneOf    []string
	min, max int64
	date     bool
	// shape says what valid accepts, for an error message.
	valid func(string) bool
	shape string
}

var limitParameter = parameter{name: "limit", doc: "How many to return; 50 unless given.", min: 1, max: maxLimit}

// paged are the parameters of every list that runs newest first.
var paged = []parameter{limitParameter, cursorParameter(store.IsID)}

func cursorParameter(valid func(string) bool) parameter {
	return parameter{name: "cursor", doc: "The previous page's next_cursor.", valid: valid, shape: "a next_cursor as it came"}
}

func words[T ~string](values ...T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// readQuery checks the whole query, so that a mistyped filter never gives a wider list.
func (c *call) readQuery(parameters []parameter) (err error) {
	if len(parameters) == 0 {
		return nil
	}
	if c.query, err = url.ParseQuery(c.URL.RawQuery); err != nil {
		return fault.New(fault.FilterInvalid, "The query is malformed. Percent-encode each value, and join them with &.")
	}
	var problems fault.Problems
	var names []string
	for _, p := range parameters {
		names = append(names, p.name)
		p.check(c.query[p.name], &problems)
	}
	for _, name := range slices.Sorted(maps.Keys(c.query)) {
		if !slices.Contains(names, name) {
			problems.Add(name, fault.Unknown, "Remove this parameter or correct its name. The parameters here are %s.", strings.Join(names, ", "))
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return errFilters(problems...)
}

// errFilters refuses parameters, each of which a problem names in place of a pointer.
func errFilters(problems ...fault.Problem) error {
	refusal := fault.From(fault.Problems(problems).Err())
	refusal.Code = fault.FilterInvalid
	return refusal
}

// check also tidies the value in place.
func (p parameter) check(values []string, problems *fault.Problems) {
	if len(values) == 0 {
		if p.required {
			problems.Add(p.name, fault.Required, "Give this parameter. %s", p.doc)
		}
		return
	}
	value := strings.TrimSpace(values[0])
	if p.oneOf != nil && storable.IsText(value) {
		value = strings.ToLower(value)
	}
	values[0] = value
	number, notNumber := strconv.ParseInt(value, 10, 64)
	switch {
	case len(values) > 1:
		problems.Add(p.name, fault.Invalid, "Give this parameter once.")
	case value == "" || !storable.IsText(value):
		problems.Add(p.name, fault.Invalid, "Give a value in UTF-8, or leave the parameter out.")
	case p.oneOf != nil && !slices.Contains(p.oneOf, value):
		problems.Add(p.name, fault.Invalid, "Give one of %s.", strings.Join(p.oneOf, ", "))
	case p.max > 0 && (notNumber != nil || number < p.min || number > p.max):
		problems.Add(p.name, fault.OutOfRange, "Give a whole number from %d to %d.", p.min, p.max)
	case p.date && new(receipt.Date).UnmarshalText([]byte(value)) != nil:
		problems.Add(p.name, fault.Invalid, "Give a real date as YYYY-MM-DD.")
	case p.valid != nil && !p.valid(value):
		problems.Add(p.name, fault.Invalid, "Give %s.", p.shape)
	}
}

// integer returns a parameter that readQuery has checked, or 0 if it is absent.
func (c *call) integer(name string) int64 {
	number, _ := strconv.ParseInt(c.query.Get(name), 10, 64)
	return number
}

func (c *call) limit() int { return int(cmp.Or(c.integer("limit"), defaultLimit)) }
