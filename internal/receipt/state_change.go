package receipt

// Change is the type of an event.
type Change string

const (
	DocumentAccepted     Change = "document.accepted"
	DocumentRejected     Change = "document.rejected"
	DocumentCancelled    Change = "document.cancelled"
	DocumentCancelFailed Change = "document.cancel_failed"
	DocumentAttention    Change = "document.attention"
	CompanyAttention     Change = "company.attention"
)

// Changes lists every type of event.
var Changes = []Change{DocumentAccepted, DocumentRejected, DocumentCancelled, DocumentCancelFailed, DocumentAttention, CompanyAttention}

// ChangesSince returns the events that lead from an earlier state to this one.
func (s State) ChangesSince(before State) []Change {
	var changes []Change
	happened := func(is, was bool, change Change) {
		if is && !was {
			changes = append(changes, change)
		}
	}
	happened(s.Verdict == Accepted, before.Verdict == Accepted, DocumentAccepted)
	happened(s.Verdict == Rejected, before.Verdict == Rejected, DocumentRejected)
	happened(s.Status() == Cancelled, before.Status() == Cancelled, DocumentCancelled)
	happened(s.cancelFailed(), before.cancelFailed(), DocumentCancelFailed)
	happened(s.Attention.NewSince(before.Attention), false, DocumentAttention)
	return changes
}

func (s State) cancelFailed() bool {
	return s.Verdict != Rejected && s.Cancellation != nil && s.Cancellation.Verdict == Rejected
}

// NewSince reports whether a person has something new to attend to. Either may be nil.
func (a *Attention) NewSince(before *Attention) bool {
	return a != nil && (before == nil || before.Code != a.Code)
}
