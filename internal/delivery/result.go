package delivery

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// attempt is a call that a claim has recorded and a job will make.
type attempt struct {
	id        string
	operation sunat.Operation
	startedAt time.Time
	// probe says that it is the one call that a hold lets through.
	probe bool
	// fresh says that its document or summary had not failed before.
	fresh bool
	// credentialsID names the credentials that it logs in with.
	credentialsID string
	// oldCertificate says that its file was signed with a certificate since replaced. For a look-up, any later upload counts.
	oldCertificate bool
}

// result is an attempt with its reply.
type result struct {
	attempt
	reply   sunat.Reply
	outcome sunat.Outcome
}

// interrupted is the result of a sending whose worker never came back.
func interrupted(operation sunat.Operation, startedAt time.Time) result {
	return result{attempt: attempt{operation: operation, startedAt: startedAt}, outcome: sunat.Uncertain}
}

// unanswered reports whether the call told us nothing about its file.
func (r result) unanswered() bool {
	return r.outcome == sunat.NotSent || r.outcome == sunat.Uncertain || r.outcome == sunat.CredentialsRefused
}

func (r result) isLookup() bool {
	return r.operation == sunat.GetStatusCDR || r.operation == sunat.ConsultStatus || r.operation == sunat.Validate
}

// noteDoubt marks a row whose sending may have been registered without a verdict.
func (r result) noteDoubt(turn *store.Turn) {
	if !turn.InDoubt() && sunat.LeavesDoubt(r.reply, r.outcome) {
		turn.DoubtSince = r.startedAt
	}
}

// ruling is what settles a document or its cancellation.
type ruling struct {
	answer receipt.Answer
	// cdrID names the attempt that brought the CDR, if one did.
	cdrID string
}

func (r result) ruling() ruling {
	said := ruling{answer: receipt.Answer{Observations: r.reply.Observations, HasCDR: r.reply.CDR != nil}}
	if r.reply.Code != "" {
		said.answer.Code = &r.reply.Code
	}
	if r.reply.Message != "" {
		said.answer.Message = &r.reply.Message
	}
	if said.answer.HasCDR {
		said.cdrID = r.id
	}
	return said
}

func (r result) refusal(outcome sunat.Outcome) *store.Refusal {
	said := r.ruling()
	return &store.Refusal{Outcome: outcome, Answer: said.answer, CDRID: said.cdrID}
}

func rulingOf(refusal *store.Refusal) ruling { return ruling{refusal.Answer, refusal.CDRID} }

// inferred is a ruling for which SUNAT gave no code.
func inferred(message string) ruling { return ruling{answer: receipt.Answer{Message: &message}} }

// confirmed is a ruling of acceptance that a look-up gave, without a CDR.
func confirmed(message string) ruling {
	return ruling{answer: receipt.Answer{Code: new("0"), Message: &message}}
}
