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
	switch {
	case !d.InBoletaFamily():
		return d.IssueDate.AddDays(facturaDays)
	case bySummary:
		return d.IssueDate.AddDays(summaryDays)
	default:
		return d.IssueDate.AddDays(boletaDays)
	}
}

// VoidBy returns the last day on which SUNAT takes the cancellation of a document issued on a date.
func VoidBy(issued Date) Date { return issued.AddDays(voidDays) }
