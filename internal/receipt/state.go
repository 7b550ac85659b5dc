package receipt

// Status is where a document stands, as callers see it.
type Status string

const (
	Pending    Status = "pending"
	Accepted   Status = "accepted"
	Rejected   Status = "rejected"
	Cancelling Status = "cancelling"
	Cancelled  Status = "cancelled"
)

// Statuses lists every status.
var Statuses = []Status{Pending, Accepted, Rejected, Cancelling, Cancelled}

// Settled reports whether SUNAT has nothing more to say.
func (s Status) Settled() bool { return s != Pending && s != Cancelling }

// State is all that changes in a document after it is issued.
type State struct {
	// Verdict is Pending, Accepted or Rejected. A cancellation never alters it.
	Verdict      Status        `json:"verdict"`
	Sunat        Answer        `json:"sunat"`
	Attention    *Attention    `json:"attention,omitzero"`
	Cancellation *Cancellation `json:"cancellation,omitzero"`
	Settlement   *Settlement   `json:"settlement,omitzero"`
}

// Status derives the status from the verdict and the cancellation.
func (s State) Status() Status {
	if s.Verdict == Rejected || s.Cancellation == nil {
		return s.Verdict
	}
	switch s.Cancellation.Verdict {
	case Pending:
		return Cancelling
	case Accepted:
		return Cancelled
	default:
		return s.Verdict
	}
}

// Answer is what SUNAT said of a document or of its cancellation.
type Answer struct {
	Code         *string  `json:"code" doc:"\"0\" or four digits; null until SUNAT answers."`
	Message      *string  `json:"message"`
	Observations []string `json:"observations"`
	HasCDR       bool     `json:"has_cdr"`
}

// Cancellation is a request to void a document.
type Cancellation struct {
	Reason  string `json:"reason"`
	Verdict Status `json:"status" enum:"pending,accepted,rejected" doc:"SUNAT's verdict on the cancellation itself."`
	Sunat   Answer `json:"sunat"`
}

// Settlement records that a person, not SUNAT, gave the verdict.
type Settlement struct {
	Reason   string `json:"reason"`
	APIKeyID string `json:"api_key_id"`
}

// Attention tells a person what happened and what to do.
type Attention struct {
	Code   AttentionCode `json:"code"`
	Detail string        `json:"detail"`
}

// AttentionCode names a situation that needs a person.
type AttentionCode string

const (
	CredentialsRefused AttentionCode = "credentials_refused"
	IssuerUnfit        AttentionCode = "issuer_unfit"
	NumberTaken        AttentionCode = "number_taken"
	FileRefused        AttentionCode = "file_refused"
	Unconfirmed        AttentionCode = "unconfirmed"
	DeadlineNear       AttentionCode = "deadline_near"
	// No document carries the last two: one is a company's, and the other pauses a series.
	CertificateExpiring AttentionCode = "certificate_expiring"
	Restored            AttentionCode = "restored"
)

// AttentionCodes lists the codes that a document can carry.
var AttentionCodes = []AttentionCode{CredentialsRefused, IssuerUnfit, NumberTaken, FileRefused, Unconfirmed, DeadlineNear}
