package delivery

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/testenv"
)

var (
	documentsFlag = flag.Int("documents", 0, "how many documents the simulation issues: 10,000 unless given, and 200 under -race or -short")
	seedFlag      = flag.Uint64("seed", 1, "the seed of the simulation's first round; each further round adds one")
)

const (
	// roundSize bounds memory and disk, since each round has a database of its own.
	roundSize = 1000
	// tick is coarse, so that many rows fall due at once.
	tick = 15 * time.Second
)

// rareEvents must each happen in a run of full size, or the simulation has stopped testing them.
var rareEvents = []string{
	"accepted 0", "accepted 0 cdr", "cancelled 0", "cancelled 0 cdr", "accepted 2957 cdr", "rejected", "rejected 2108 cdr", "rejected 2989 cdr",
	"rejected 1033 number_taken", "rejected 2282 number_taken", "rejected 2325 issuer_unfit",
	"crash before a call", "crash after a call", "late worker", "settled by a person", "late boleta", "certificate renewed under a lost call",
}

func TestSimulation(t *testing.T) {
	documents := 10_000
	if build, _ := debug.ReadBuildInfo(); testing.Short() || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		documents = 200
	}
	documents = cmp.Or(*documentsFlag, documents)
	var mutex sync.Mutex
	tally := map[string]int{}
	var rounds errgroup.Group
	rounds.SetLimit(2 * runtime.GOMAXPROCS(0)) // a round often waits for the disk
	for round := 0; round*roundSize < documents && !t.Failed(); round++ {
		seed, size := *seedFlag+uint64(round), min(roundSize, documents-round*roundSize)
		rounds.Go(func() error {
			// A round's name is the flags that replay it.
			t.Run(fmt.Sprintf("-seed=%d,-documents=%d", seed, size), func(t *testing.T) {
				counted := simulate(t, "", seed, size)
				mutex.Lock()
				defer mutex.Unlock()
				for event, count := range counted {
					tally[event] += count
				}
			})
			return nil
		})
	}
	must(0, rounds.Wait())(t)
	for _, event := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%8d %s", tally[event], event)
	}
	for _, event := range rareEvents {
		if documents >= 10_000 && tally[event] == 0 {
			t.Errorf("the run never came to %q", event)
		}
	}
}

// The second run is on PostgreSQL where there is one, so both engines must make the very same calls.
func TestSeedReplaysARun(t *testing.T) {
	t.Parallel()
	const seed, size = 77, 40
	first := simulate(t, "", seed, size)
	testenv.OnBothEngines(t, func(t *testing.T, databaseURL string) {
		if second := simulate(t, databaseURL, seed, size); !maps.Equal(first, second) {
			t.Errorf("one seed gave two runs:\n%v\n%v", first, second)
		}
	})
}

// simulation is a few days of trade while 30% of calls to SUNAT go wrong.
type simulation struct {
	*world
	dice    *rand.Rand
	traders []*trader
	// outageUntil cuts everyone off, and calm ends all trouble but the simulator's own.
	outageUntil time.Time
	calm        bool
	// frozen says that a late worker is waiting for the others.
	frozen bool
	tally  map[string]int
}

func simulate(t *testing.T, databaseURL string, seed uint64, documents int) map[string]int {
	s := &simulation{world: worldOn(t, storetest.Open(t, databaseURL)), dice: rand.New(rand.NewPCG(seed, 0)), tally: map[string]int{}}
	for _, boletas := range []store.BoletaDelivery{store.Individually, store.BySummary} {
		s.addTrader(s.openShop(boletas, withValidity), true)
		s.addTrader(s.openShop(boletas), false)
	}
	s.wire.meddle = s.meddle
	s.setFaults(simulator.Faults{Fault: simulator.Mix, Seed: int64(seed)})
	for s.tally["documents"] < documents {
		trader := s.traders[s.dice.IntN(len(s.traders))]
		trader.mend()
		for range min(1+s.dice.IntN(24), documents-s.tally["documents"]) {
			trader.trade()
		}
		trader.stumble()
		s.passTime()
	}
	s.calm = true
	s.drain()
	for _, trader := range s.traders {
		trader.audit()
	}
	s.tally["calls"] = s.wire.calls
	return s.tally
}

// happens is true one time in so many.
func (s *simulation) happens(oneIn int) bool { return s.dice.IntN(oneIn) == 0 }

func (s *simulation) upTo(span time.Duration) time.Duration {
	return time.Duration(1+s.dice.Int64N(span.Milliseconds())) * time.Millisecond
}

func (s *simulation) passTime() {
	switch {
	case s.happens(30):
		s.pass(s.upTo(4 * 24 * time.Hour)) // the server is off
	case s.happens(20):
		s.outageUntil = s.now().Add(s.upTo(20 * time.Minute))
	case s.happens(3):
		s.step()
	default:
		s.runWith(s.step, tick, s.upTo(3*time.Minute))
	}
	if s.happens(10) {
		must(0, s.WarnOfDeadlines(s.t.Context()))(s.t)
	}
}

// drain has each person mend what needs one, until nothing is left unsettled.
func (s *simulation) drain() {
	for range 100 {
		s.runWith(s.step, tick, time.Hour)
		if len(must(s.read().Heads("", s.now()))(s.t)) == 0 {
			return
		}
		for _, trader := range s.traders {
			trader.mend()
		}
	}
	s.t.Errorf("still waiting: %+v", must(s.read().Heads("", s.now()))(s.t))
}

var errCrash = errors.New("the process was killed")

// step is the world's, by a process that may die at any call.
func (s *simulation) step() (ran int) {
	defer func() {
		if reason := recover(); reason == errCrash {
			s.restart()
		} else if reason != nil {
			panic(reason)
		}
	}()
	loop := s.Loop()
	loop.Queue = mortal{s}
	return must(loop.Step(s.t.Context()))(s.t)
}

// mortal is a queue whose process may die between a claim and its calls.
type mortal struct{ *simulation }

func (m mortal) Claim(ctx context.Context, lane string, limit int) ([]outbox.Job, error) {
	jobs, err := m.Service.Claim(ctx, lane, limit)
	if len(jobs) > 0 && !m.calm && m.happens(150) {
		m.tally["crash before a call"]++
		panic(errCrash)
	}
	return jobs, err
}

func (s *simulation) meddle(file string, pass exchange) (*http.Response, error) {
	if s.now().Before(s.outageUntil) {
		return nil, errUnreachable
	}
	if file != "" && s.traderOf(file).revoked {
		return soapFault("2325", "El certificado no es el comunicado a SUNAT")
	}
	response, err := pass()
	switch {
	case s.calm:
	case file != "" && err != nil && s.happens(20):
		s.tally["certificate renewed under a lost call"]++
		s.traderOf(file).upload(newCertificate())
	case s.happens(150):
		s.tally["crash after a call"]++
		panic(errCrash)
	case !s.frozen && s.happens(150):
		s.tally["late worker"]++
		s.freeze()
	}
	return response, err
}

func (s *simulation) traderOf(file string) *trader {
	return s.traders[slices.IndexFunc(s.traders, func(t *trader) bool { return strings.HasPrefix(file, t.ruc) })]
}

// freeze keeps a worker from its reply while another process takes its work over.
func (s *simulation) freeze() {
	s.frozen = true
	s.restart()
	s.pass(s.lease())
	s.runWith(s.step, tick, s.upTo(time.Minute))
	s.frozen = false
}
