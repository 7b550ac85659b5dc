package delivery

import (
	"io"
	"net/http"

	"github.com/unavez/unavez/internal/simulator"
)

// fate is what happens to one call.
type fate func(*world, exchange) (*http.Response, error)

// A script says what happens to each call in turn. Calls after its end go well.
type script []fate

func (w *world) follow(steps script) {
	w.wire.meddle = func(_ string, pass exchange) (*http.Response, error) {
		if len(steps) == 0 {
			return pass()
		}
		step := steps[0]
		steps = steps[1:]
		return step(w, pass)
	}
}

func well(_ *world, pass exchange) (*http.Response, error) { return pass() }
func down(*world, exchange) (*http.Response, error)        { return nil, errUnreachable }

// lost is stored and never answered, and dropped is neither.
func lost(_ *world, pass exchange) (*http.Response, error) { return loseReply(pass) }
func dropped(*world, exchange) (*http.Response, error)     { return nil, io.ErrUnexpectedEOF }

func says(code string) fate {
	return func(*world, exchange) (*http.Response, error) { return soapFault(code, "Falla") }
}

func with(faults simulator.Faults, then fate) fate {
	return func(w *world, pass exchange) (*http.Response, error) {
		w.setFaults(faults)
		defer w.setFaults(simulator.Faults{})
		return then(w, pass)
	}
}

var (
	rejected        = with(simulator.Faults{Fault: simulator.Reject}, well)
	rejectedAndLost = with(simulator.Faults{Fault: simulator.Reject}, lost)
	ticketLost      = with(simulator.Faults{Fault: simulator.LostTicket}, well)
)
