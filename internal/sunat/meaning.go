package sunat

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Outcome is what a reply means.
type Outcome string

// Outcomes of any call.
const (
	// NotSent: the request never left, so nothing changed.
	NotSent Outcome = "not_sent"
	// Uncertain: no answer to go by. What was sent may have been registered.
	Uncertain          Outcome = "uncertain"
	CredentialsRefused Outcome = "credentials_refused"
	// Accepted and Rejected are verdicts on the expected file. Only Validate accepts without a CDR.
	Accepted Outcome = "accepted"
	Rejected Outcome = "rejected"
)

// Outcomes of sending a document or, for the first two, a summary.
const (
	// IssuerUnfit: refused for the certificate, the RUC or the tax rate, as the next ones would be.
	IssuerUnfit Outcome = "issuer_unfit"
	FileRefused Outcome = "file_refused"
	// Duplicate: SUNAT already holds this number, from us or from another system.
	Duplicate Outcome = "duplicate"
	// LateBoleta: it can now be reported only by daily summary.
	LateBoleta Outcome = "late_boleta"
)

// Outcomes of sending a summary and of polling its ticket. A summary is never Rejected.
const (
	Ticketed      Outcome = "ticketed"
	TicketPending Outcome = "ticket_pending"
	// TicketLost: SUNAT does not know the ticket, yet may have processed the summary.
	TicketLost Outcome = "ticket_lost"
	// SummaryRepeats: the name or a line was reported before. Reconcile each document.
	SummaryRepeats Outcome = "summary_repeats"
	// SummaryEarly: SUNAT's day has not yet reached the summary's date. No line is at fault.
	SummaryEarly Outcome = "summary_early"
	// SummaryRefused: an error in the content, on the line that Reply.Blames names, if any.
	SummaryRefused Outcome = "summary_refused"
)

// Outcomes of looking a document up.
const (
	// Absent: SUNAT holds no such document. From Validate: none accepted with that date and total.
	Absent Outcome = "absent"
	// NumberTaken: the number's CDR has another hash or another buyer.
	NumberTaken Outcome = "number_taken"
	// HeldAccepted and HeldRejected give the state of a number, without saying whose document bears it.
	HeldAccepted Outcome = "held_accepted"
	HeldRejected Outcome = "held_rejected"
	Voided       Outcome = "voided"
	// Inconclusive: this service cannot tell, so ask the next.
	Inconclusive Outcome = "inconclusive"
)

// Expected is the file that a call was about. A summary needs only its name.
type Expected struct {
	// FileName has no extension.
	FileName string
	// Hash is the DigestValue of the signed XML.
	Hash string
	// Buyer is the number of the buyer's identity document.
	Buyer        string
	FirstAttempt time.Time
}

// clockSlack is how far SUNAT's clock may be behind ours.
const clockSlack = 5 * time.Minute

// Meaning says what a reply means for the expected file. It never guesses:
// what it does not know is Uncertain or Inconclusive.
func Meaning(reply Reply, expected Expected) Outcome {
	name, _ := ParseFileName(expected.FileName)
	switch {
	case reply.NeverSent:
		return NotSent
	case reply.Operation == Validate:
		return validityMeaning(reply)
	case reply.Failure != "", reply.CDR != nil && !reply.CDR.answers(name):
		return Uncertain
	case reply.Operation == GetStatusCDR && reply.CDR != nil:
		return fetchedCDRMeaning(reply.CDR, expected)
	case refusesLogin(reply.Code):
		return CredentialsRefused
	case reply.Operation == GetStatusCDR, reply.Operation == ConsultStatus:
		return consultMeaning(reply)
	case reply.Operation == SendBill:
		return billMeaning(reply, name, expected.Hash)
	default:
		return summaryMeaning(reply)
	}
}

// LeavesDoubt reports whether a sending may have registered its file without
// bringing a verdict. SUNAT has stored documents while answering codes below 1000.
func LeavesDoubt(reply Reply, outcome Outcome) bool {
	return outcome == Uncertain || within(reply.Code, "0001", "0999")
}

func billMeaning(reply Reply, name FileName, hash string) Outcome {
	switch {
	case reply.CDR != nil && reply.CDR.DocumentHash != "" && reply.CDR.DocumentHash != hash:
		return Uncertain
	case isDuplicate(reply.Code):
		return Duplicate
	case reply.Code == "1079" && !strings.HasPrefix(name.Series, "F"):
		return LateBoleta
	default:
		return verdict(reply.Code, Rejected)
	}
}

func summaryMeaning(reply Reply) Outcome {
	switch code := reply.Code; {
	case reply.Operation == SendSummary && reply.Ticket != "":
		return Ticketed
	case reply.Operation == GetStatus && code == "0098":
		return TicketPending
	case reply.Operation == GetStatus && within(code, "0126", "0127"):
		return TicketLost
	case reply.Status == "0099" && code == "0":
		return Uncertain
	case isDuplicate(code), slices.Contains([]string{"0402", "2223", "2282", "2323", "2324", "2987"}, code):
		return SummaryRepeats
	case code == "2236", code == "2301":
		return SummaryEarly
	default:
		return verdict(code, SummaryRefused)
	}
}

// verdict reads the codes that mean the same for a document and a summary.
func verdict(code string, refused Outcome) Outcome {
	switch {
	case code == "0":
		return Accepted
	case within(code, "0151", "0161"), code == "0306":
		return FileRefused
	case within(code, "2325", "2328"), within(code, "2010", "2011"), code == "3462", code == "3504":
		return IssuerUnfit
	case within(code, "1000", "3999"):
		return refused
	default:
		return Uncertain
	}
}

func fetchedCDRMeaning(cdr *CDR, expected Expected) Outcome {
	hashed := cdr.DocumentHash != ""
	switch {
	case hashed && cdr.DocumentHash != expected.Hash:
		return NumberTaken
	case !hashed && cdr.Buyer == "":
		return Inconclusive
	case !hashed && !strings.EqualFold(cdr.Buyer, cmp.Or(expected.Buyer, "-")):
		return NumberTaken
	case !hashed && (cdr.AnsweredAt.IsZero() || cdr.AnsweredAt.Before(expected.FirstAttempt.Add(-clockSlack))):
		return Inconclusive
	case cdr.Code == "0":
		return Accepted
	case within(cdr.Code, "1000", "3999") && !isDuplicate(cdr.Code):
		return verdict(cdr.Code, Rejected)
	default:
		return Inconclusive
	}
}

func consultMeaning(reply Reply) Outcome {
	switch reply.Status {
	case "0001":
		return HeldAccepted
	case "0002":
		return HeldRejected
	case "0003":
		return Voided
	}
	switch {
	case reply.Code == "0011":
		return Absent
	case within(reply.Code, "0004", "0012"), within(reply.Code, "0125", "0127"):
		// A missing CDR seems to give 0125 or 0127, but so may one that SUNAT failed to fetch.
		return Inconclusive
	default:
		return Uncertain
	}
}

func validityMeaning(reply Reply) Outcome {
	switch {
	case reply.HTTPStatus == 400, reply.HTTPStatus == 401, reply.HTTPStatus == 403:
		return Inconclusive // its credentials are not the SOL user's, so sending need not stop
	case reply.Failure != "":
		return Uncertain
	case slices.ContainsFunc(reply.Observations, isMismatch) && reply.Status != "0":
		return Inconclusive
	}
	switch reply.Status {
	case "0":
		return Absent
	case "1":
		return Accepted
	case "2":
		return Voided
	default:
		return Inconclusive
	}
}

// isMismatch lets by only the remark that SUNAT makes to anyone but the buyer.
func isMismatch(observation string) bool {
	return !strings.Contains(observation, "emitido a otro contribuyente")
}

func refusesLogin(code string) bool {
	return within(code, "0101", "0106") || within(code, "0111", "0113") || code == "0154" || code == "1078"
}

func isDuplicate(code string) bool {
	return within(code, "1032", "1033") || code == "2109" || code == "2403" || code == "4000"
}

// within compares as text, which orders codes of four digits as numbers.
func within(code, first, last string) bool { return first <= code && code <= last }
