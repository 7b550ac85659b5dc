package simulator

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/sunat"
)

// call is what faults are chosen by.
type call struct {
	operation sunat.Operation
	// documents has the file asked about and then, for a summary, its lines.
	documents []sunat.FileName
}

func callAbout(operation sunat.Operation, name sunat.FileName) call {
	return call{operation, []sunat.FileName{name}}
}

// withFaults serves a call, or spoils it as the scope was told to. The faults
// that change a verdict or a ticket are left to serve, which is given them.
func (s service) withFaults(ctx context.Context, c call, serve func(Faults) (response, error)) (response, error) {
	trouble, err := s.draw(ctx, c)
	if err != nil {
		return response{}, err
	}
	if trouble.Stored || trouble.Fault == LoseReply {
		if _, err := serve(Faults{}); err != nil && !errors.As(err, new(*finding)) {
			return response{}, err
		}
	}
	switch trouble.Fault {
	case Down:
		return response{}, errDown
	case LoseReply:
		return response{}, errLost
	case HTML:
		return gatewayPage(http.StatusBadGateway), nil
	case Empty:
		return response{http.StatusOK, xmlType, ""}, nil
	case Code:
		if c.operation == sunat.Validate {
			return jsonResponse(http.StatusInternalServerError, validityAnswer{Message: "Falla simulada " + trouble.Code})
		}
		return response{}, found(trouble.Code, "Falla simulada")
	}
	answer, err := serve(trouble)
	if trouble.Fault == Slow { // after serving, because SUNAT stores what it is too slow to answer
		select {
		case <-time.After(time.Duration(trouble.DelayMS) * time.Millisecond):
		case <-ctx.Done():
		}
	}
	return answer, err
}

func gatewayPage(status int) response {
	title := fmt.Sprint(status, " ", http.StatusText(status))
	return response{status, "text/html", "<html>\n<head><title>" + title + "</title></head>\n<body><h1>" + title + "</h1><hr>simulator</body>\n</html>\n"}
}

// sway adds a rejection or an observation that was asked for.
func (f Faults) sway(v *verdict, line int) {
	switch f.Fault {
	case Reject:
		v.add(found(f.Code, "Rechazo simulado").on(line))
	case Observe:
		v.observe(found(f.Code, "Observación simulada").on(line))
	}
}

// names reports whether the faults single out a document.
func (f Faults) names(name sunat.FileName) bool {
	return f.Document != "" && nameOf(name.RUC, name.Type, f.Document).Unpadded() == name.Unpadded()
}

func (f Faults) reaches(c call) bool {
	operations := f.Operations
	if len(operations) == 0 {
		operations = f.Fault.operations()
		// A count meant for a sending should not be spent on a query.
		if f.Fault == LoseReply || f.Stored || f.Fault == Code && f.Code >= "1000" {
			operations = sendings
		}
	}
	return slices.Contains(operations, c.operation) &&
		(f.RUC == "" || f.RUC == c.documents[0].RUC) &&
		(f.Document == "" || slices.ContainsFunc(c.documents, f.names))
}

// draw returns the fault that spoils a call, or a zero one.
func (s service) draw(ctx context.Context, c call) (Faults, error) {
	settings, err := s.db.Read(ctx).SimulatedFaults(s.scope)
	if err != nil || settings == "" {
		return Faults{}, err
	}
	var set Faults
	if err := json.Unmarshal([]byte(settings), &set); err != nil || !set.reaches(c) {
		return Faults{}, err
	}
	if set.Rate.IsZero() && set.Count == 0 {
		return set, nil
	}
	var drawn Faults
	err = s.db.Write(func(tx *store.Tx) (err error) {
		if drawn, err = s.roll(tx, set, c); err != nil || drawn.Fault == "" || set.Count == 0 {
			return err
		}
		spent, err := tx.SpendSimulatedFault(s.scope, settings)
		if !spent {
			drawn = Faults{}
		}
		return err
	})
	return drawn, err
}

// roll depends only on the seed, the file, the operation and how often that was
// asked of that file, so that concurrent calls cannot change one another's luck.
func (s service) roll(tx *store.Tx, set Faults, c call) (Faults, error) {
	if set.Rate.IsZero() {
		return set, nil
	}
	subject := string(c.operation) + "/" + c.documents[0].Unpadded()
	calls, err := tx.CountSimulatedCall(s.scope, subject)
	if err != nil {
		return Faults{}, err
	}
	dice := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d/%s/%d", set.Seed, subject, calls))))
	const sides = 1_000_000_000
	switch {
	case decimal.Int(dice.Int64N(sides)).Cmp(set.Rate.Mul(decimal.Int(sides))) >= 0:
		return Faults{}, nil
	case set.Fault != Mix:
		return set, nil
	}
	choices := passingFaults(c.operation, set.DelayMS)
	return choices[dice.IntN(len(choices))], nil
}

// passingFaults are those after which the same call can succeed.
func passingFaults(operation sunat.Operation, delayMS int) []Faults {
	choices := []Faults{
		{Fault: Down}, {Fault: LoseReply}, {Fault: LoseReply},
		{Fault: HTML}, {Fault: HTML, Stored: true}, {Fault: Empty}, {Fault: Empty, Stored: true},
		{Fault: Code, Code: "0109"}, {Fault: Code, Code: "0111"}, {Fault: Code, Code: "0130"},
		{Fault: Code, Code: "0140", Stored: true}, {Fault: Code, Code: "0200", Stored: true},
	}
	if operation == sunat.GetStatus {
		choices = append(choices, Faults{Fault: StuckTicket}, Faults{Fault: LostTicket})
	}
	if delayMS > 0 {
		choices = append(choices, Faults{Fault: Slow, DelayMS: delayMS})
	}
	return choices
}
