package receipt

import "time"

// Calendar days after the issue date within which SUNAT takes each thing.
const (
	facturaDays = 3
	boletaDays  = 5
	summaryDays = 7
	voidDays    = 7
)

// daysAhead is how far in the future SUNAT lets a document be dated.
const daysAhead = 2

// SendBy returns the last day on which SUNAT takes the document in time.
func (d *Document) SendBy(bySummary bool) Date {
	days, _ := daysToSend(d.InBoletaFamily(), bySummary)
	return d.IssueDate.AddDays(days)
}

// daysToSend also returns the code with which SUNAT objects to a later day.
func daysToSend(inBoletaFamily, bySummary bool) (days int, sunat string) {
	switch {
	case !inBoletaFamily:
		return facturaDays, "2108"
	case bySummary:
		return summaryDays, "4443"
	default:
		return boletaDays, "1079"
	}
}

// VoidBy returns the last day on which SUNAT takes the cancellation of a document issued on a date.
func VoidBy(issued Date) Date { return issued.AddDays(voidDays) }

// IssuingWindow returns instants between which every document of an issue date was made.
// Lists rely on it, so it may widen but never narrow. It spares a day at each end.
func IssuingWindow(date Date) (earliest, latest time.Time) {
	const day = 24 * time.Hour
	longest := time.Duration(max(facturaDays, boletaDays, summaryDays))
	return date.Start().Add(-(daysAhead + 1) * day), date.Start().Add((longest + 2) * day)
}
