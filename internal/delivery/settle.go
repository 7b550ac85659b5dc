package delivery

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
)

const maxSettlementReason = 500

// Settlement is a person's verdict on an unconfirmed document.
type Settlement struct {
	Status receipt.Status `json:"status" enum:"accepted,rejected,cancelled" doc:"What SOL shows: accepted or rejected, or for an unconfirmed cancellation, cancelled or accepted."`
	Reason string         `json:"reason" doc:"How you know, for the record."`
}

// Settle gives an unconfirmed document the status that a person found it to have.
func (s *Service) Settle(claim *idempotency.Claim, id string, in input.Body[Settlement]) (jsontext.Value, error) {
	problems := in.Value.check()
	return s.change(claim, id, func(_ *book, m *move) error {
		if err := in.Err(problems); err != nil {
			return err
		}
		return m.settle(in.Value.Status, &receipt.Settlement{Reason: in.Value.Reason, APIKeyID: claim.Caller.ID})
	})
}

func (s *Settlement) check() (problems fault.Problems) {
	s.Status, s.Reason = receipt.Status(strings.ToLower(string(s.Status))), strings.Join(strings.Fields(s.Reason), " ")
	if s.Status == "" {
		problems.Add("/status", fault.Required, "Give the status that SOL shows: accepted, rejected or cancelled.")
	} else if !slices.Contains([]receipt.Status{receipt.Accepted, receipt.Rejected, receipt.Cancelled}, s.Status) {
		problems.Add("/status", fault.Invalid, "Use accepted, rejected or cancelled.")
	}
	if s.Reason == "" {
		problems.Add("/reason", fault.Required, "Say how you know, as in \"Seen in SOL today\".")
	} else if utf8.RuneCountInString(s.Reason) > maxSettlementReason || strings.ContainsFunc(s.Reason, unicode.IsControl) {
		problems.Add("/reason", fault.Invalid, "Give at most %d characters of plain text.", maxSettlementReason)
	}
	return problems
}

func (m *move) settle(status receipt.Status, settlement *receipt.Settlement) error {
	said := inferred(receipt.SettledByPerson)
	switch {
	case !m.unconfirmed():
		return fault.New(fault.DocumentNotSettleable,
			"%s is %s and not unconfirmed, so its verdict is SUNAT's to give. POST /v1/documents/%s/retry asks again now.", m.Label(), m.next.Status(), m.ID)
	case m.voiding() && status == receipt.Cancelled:
		m.void(said)
	case m.voiding() && status == receipt.Accepted:
		m.endCancellation(receipt.Rejected, said)
	case m.voiding():
		return fault.Invalidf("/status", fault.NotAllowed, "Only the cancellation is in doubt. Use cancelled if SOL shows it voided, or else accepted.")
	case status == receipt.Accepted:
		m.accept(said)
	case status == receipt.Rejected:
		m.reject(said)
	default:
		return fault.Invalidf("/status", fault.NotAllowed, "The document itself is in doubt. Use accepted if SOL shows it, or else rejected.")
	}
	m.next.Settlement = settlement
	return nil
}
