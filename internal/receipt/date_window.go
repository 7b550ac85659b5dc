package receipt

import "time"

// IssuingWindow returns instants between which every document of an issue date was made.
// Lists rely on it, so it may widen but never narrow. It spares a day at each end.
func IssuingWindow(date Date) (earliest, latest time.Time) {
	const day = 24 * time.Hour
	longest := time.Duration(max(facturaDays, boletaDays, summaryDays))
	return date.Start().Add(-(daysAhead + 1) * day), date.Start().Add((longest + 2) * day)
}
