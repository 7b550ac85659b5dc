package receipt

import (
	"errors"
	"time"
)

// Lima is where SUNAT counts days. Peru keeps UTC−5 all year.
var Lima = time.FixedZone("America/Lima", -5*60*60)

// Date is a calendar day in Lima as YYYY-MM-DD, so that dates compare as text.
type Date string

// DateOf returns the day in Lima at an instant.
func DateOf(at time.Time) Date { return Date(at.In(Lima).Format(time.DateOnly)) }

// Start returns the midnight with which the day begins.
func (d Date) Start() time.Time {
	start, _ := time.ParseInLocation(time.DateOnly, string(d), Lima) // UnmarshalText and DateOf make only real dates
	return start
}

func (d Date) AddDays(days int) Date { return DateOf(d.Start().AddDate(0, 0, days)) }

func (d *Date) UnmarshalText(text []byte) error {
	if _, err := time.Parse(time.DateOnly, string(text)); err != nil {
		return errors.New(`write a real date as YYYY-MM-DD, as in "2027-01-31"; day and month are ambiguous in any other form`)
	}
	*d = Date(text)
	return nil
}
