package simulator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/sunat"
)

// Kind is a way to misbehave.
type Kind string

const (
	None        Kind = "none"
	Down        Kind = "down"
	Slow        Kind = "slow"
	LoseReply   Kind = "lose_reply"
	HTML        Kind = "html"
	Empty       Kind = "empty"
	Code        Kind = "code"
	Reject      Kind = "reject"
	Observe     Kind = "observe"
	StuckTicket Kind = "stuck_ticket"
	LostTicket  Kind = "lost_ticket"
	// Mix draws, for each call, one of the faults that pass by themselves.
	Mix Kind = "mix"
)

var kinds = []Kind{None, Down, Slow, LoseReply, HTML, Empty, Code, Reject, Observe, StuckTicket, LostTicket, Mix}

// Faults tells a scope how to misbehave, in place of what it was told before.
// It is a request's body, and the flags of the simulator command.
type Faults struct {
	Fault      Kind              `json:"fault" required:"false" enum:"none,down,slow,lose_reply,html,empty,code,reject,observe,stuck_ticket,lost_ticket,mix" doc:"How to misbehave. With none, the default, the simulator behaves again."`
	Code       string            `json:"code,omitzero" doc:"SUNAT's four digits, for code (default 0109), reject (2800) and observe (4252)."`
	Stored     bool              `json:"stored,omitzero" doc:"For html, empty and code: process the call first, so that the failure hides a verdict."`
	DelayMS    int               `json:"delay_ms,omitzero" doc:"How late a slow reply is (default 5000). With mix, it adds slow replies."`
	Count      int               `json:"count,omitzero" doc:"Stop after spoiling this many calls. By default, go on until cleared."`
	Rate       decimal.Decimal   `json:"rate,omitzero" doc:"The share of calls to spoil, up to 1. By default all, or 0.3 for mix."`
	Seed       int64             `json:"seed,omitzero" doc:"The same seed spoils the same calls, whatever their order."`
	Operations []sunat.Operation `json:"operations,omitzero" doc:"Only these of sendBill, sendSummary, getStatus, consultStatus, getStatusCdr and validity."`
	RUC        string            `json:"ruc,omitzero" doc:"Only this issuer's calls."`
	Document   string            `json:"document,omitzero" doc:"Only calls about this document, such as B001-7, and summaries that hold it."`
}

const maxDelayMS = 600_000

var (
	codeFormat     = regexp.MustCompile(`^\d{4}$`)
	documentFormat = regexp.MustCompile(`^[A-Z0-9]{4}-\d{1,8}$`)
	defaultCodes   = map[Kind]string{Code: "0109", Reject: "2800", Observe: "4252"}
	defaultMixRate = decimal.Must("0.3")
	sendings       = []sunat.Operation{sunat.SendBill, sunat.SendSummary}
)

// Check tidies the values, fills in defaults and reports what is wrong.
func (f *Faults) Check(p *fault.Problems) {
	f.normalize()
	if !slices.Contains(kinds, f.Fault) {
		p.Add("/fault", fault.Invalid, "Use one of %v.", kinds)
		return
	}
	if f.Fault == None && (f.Code != "" || f.Count != 0 || f.DelayMS != 0 || !f.Rate.IsZero()) {
		p.Add("/fault", fault.Required, "Name the fault that the other values describe, one of %v, or leave them out to clear it.", kinds[1:])
		return
	}
	f.checkEffect(p)
	f.checkReach(p)
}

func (f *Faults) normalize() {
	f.Fault = Kind(strings.ToLower(strings.TrimSpace(string(f.Fault))))
	f.Code, f.RUC = strings.TrimSpace(f.Code), strings.TrimSpace(f.RUC)
	f.Document = strings.ToUpper(strings.TrimSpace(f.Document))
	if f.Code == "" {
		f.Code = defaultCodes[f.Fault]
	}
	switch {
	case f.Fault == "":
		f.Fault = None
	case f.Fault == Slow && f.DelayMS == 0:
		f.DelayMS = 5000
	case f.Fault == Mix && f.Rate.IsZero():
		f.Rate = defaultMixRate
	}
}

func (f *Faults) checkEffect(p *fault.Problems) {
	switch {
	case f.Code == "":
	case defaultCodes[f.Fault] == "":
		p.Add("/code", fault.NotAllowed, "Only the faults code, reject and observe take a code.")
	case !codeFormat.MatchString(f.Code) || f.Code == "0000":
		p.Add("/code", fault.Invalid, `Write four digits, as in "0109".`)
	case f.Fault == Reject && (f.Code < "2000" || f.Code > "3999"):
		p.Add("/code", fault.OutOfRange, `SUNAT rejects with 2000 to 3999. For another code, use the fault "code".`)
	}
	if f.Stored && f.Fault != HTML && f.Fault != Empty && f.Fault != Code {
		p.Add("/stored", fault.NotAllowed, "Only the faults html, empty and code take stored.")
	}
	if f.DelayMS != 0 && f.Fault != Slow && f.Fault != Mix {
		p.Add("/delay_ms", fault.NotAllowed, "Only the faults slow and mix take a delay.")
	} else if f.DelayMS < 0 || f.DelayMS > maxDelayMS {
		p.Add("/delay_ms", fault.OutOfRange, "Use 1 to %d milliseconds.", maxDelayMS)
	}
}

func (f *Faults) checkReach(p *fault.Problems) {
	if f.Count < 0 {
		p.Add("/count", fault.OutOfRange, "Use 1 or more, or leave it out to go on until cleared.")
	}
	if f.Rate.Sign() < 0 || f.Rate.Cmp(one) > 0 {
		p.Add("/rate", fault.OutOfRange, "Use a share up to 1, as in 0.3 for 30%% of calls.")
	}
	possible := f.Fault.operations()
	for i, operation := range f.Operations {
		at := slices.IndexFunc(possible, func(o sunat.Operation) bool {
			return strings.EqualFold(string(o), strings.TrimSpace(string(operation)))
		})
		if at < 0 {
			p.Add(fmt.Sprintf("/operations/%d", i), fault.Invalid, "With this fault, use one of %v.", possible)
			continue
		}
		f.Operations[i] = possible[at]
	}
	if f.RUC != "" && !rucFormat.MatchString(f.RUC) {
		p.Add("/ruc", fault.Invalid, "A RUC has 11 digits.")
	}
	if f.Document != "" && !documentFormat.MatchString(f.Document) {
		p.Add("/document", fault.Invalid, `Write the series and the number, as in "B001-7".`)
	}
}

// operations returns the calls that a kind of fault can spoil.
func (k Kind) operations() []sunat.Operation {
	switch k {
	case Reject, Observe:
		return sendings
	case StuckTicket, LostTicket:
		return []sunat.Operation{sunat.GetStatus}
	default:
		return sunat.Operations
	}
}
