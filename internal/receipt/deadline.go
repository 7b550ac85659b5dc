package receipt

// Calendar days after the issue date within which SUNAT takes each thing.
const (
	facturaDays = 3
	boletaDays  = 5
	summaryDays = 7
	voidDays    = 7
)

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
