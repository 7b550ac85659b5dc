package fault

// ReportType is the media type of a Report.
const ReportType = "application/problem+json"

// Report is an error as a caller is told of it, without its cause.
type Report struct {
	Status     int      `json:"status"`
	Title      string   `json:"title"`
	Detail     string   `json:"detail"`
	Code       Code     `json:"code"`
	Errors     Problems `json:"errors,omitempty" doc:"Every invalid value."`
	DocumentID string   `json:"document_id,omitzero" doc:"The document that a conflict is with."`
}

func (e *Error) Report() Report {
	return Report{e.Status(), Meanings[e.Code].Title, e.Detail, e.Code, e.Problems, e.DocumentID}
}
