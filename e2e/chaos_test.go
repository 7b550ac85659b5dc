package e2e

import (
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/testenv"
)

var (
	chaosSeed  = flag.Uint64("chaos.seed", 1, "chooses the faults and the orders of the chaos run")
	chaosKills = flag.Int("chaos.kills", 100, "how many nodes the chaos run kills, half on each engine")
)

// TestChaos has clients issue, credit and cancel through every fault that we can cause, and then audits what is left.
func TestChaos(t *testing.T) {
	testenv.Program(t, "prlimit") // and so Linux
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		newStorm(t, nil).run()
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		newStorm(t, startCluster(t)).run()
	})
}

// storm is one chaos run. The seed fixes which faults and orders come, but not how they interleave.
type storm struct {
	t      *testing.T
	random *rand.Rand
	seen   *tally
	// database and proxy are nil on SQLite.
	database *cluster
	proxy    *databaseProxy

	in       *install
	sunat    *moodySunat
	fleet    *fleet
	tills    *tills
	listener *eventListener
}

func newStorm(t *testing.T, database *cluster) *storm {
	s := &storm{t: t, random: rand.New(rand.NewPCG(*chaosSeed, 0)), seen: &tally{counts: map[string]int{}}, database: database}
	s.in = newInstall(t)
	nodesSee, roles := s.in, []string{"all", "all"}
	if database != nil {
		s.in, roles = database.install(), []string{"all", "api", "worker"}
		nodesSee, s.proxy = s.in.behindProxy()
	}
	s.sunat = startMoodySunat(t, s.seen)
	s.fleet = startFleet(nodesSee, s.seen, roles, append(sunatFlags(store.Test, s.sunat.proxyURL),
		"--sunat-timeout", "1s", "--summary-interval", "200ms", "--allow-private", "127.0.0.1/32",
		"--public-url", "https://receipts.example", "--log-level", "warn"))
	s.listener = listenForEvents(s.fleet.front)
	s.tills = openTills(s.fleet.front, s.seen)
	return s
}

func (s *storm) run() {
	started := time.Now()
	s.sunat.misbehave(s.random.Int32())
	faults, rounds := s.faults(), (*chaosKills+1)/2
	var deck []func()
	// Other faults come in shuffled decks, and the first is played out however few the kills.
	for round := 0; (round < rounds || round < 2*len(faults)) && !s.t.Failed(); round++ {
		s.kill()
		if round%2 == 1 {
			if len(deck) == 0 {
				deck = slices.Clone(faults)
				s.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
			}
			deck[0]()
			deck = deck[1:]
		}
		if round%50 == 5 {
			s.freeze(longFreeze)
		}
		if round%100 == 99 {
			s.t.Logf("%d kills in %v", round+1, time.Since(started).Round(time.Second))
		}
	}
	s.tills.close()
	s.t.Logf("seed %d, %v of faults", *chaosSeed, time.Since(started).Round(time.Second))
	s.sunat.setFaults(`{"fault": "none"}`)
	s.audit()
	if !s.t.Failed() {
		s.checkFaultsHappened()
	}
}

// What a run counts. Each is counted where its effect is seen, not where it is asked for.
const (
	killedNode      = "kills"
	killedBusyNode  = "kills during a request"
	frozeNode       = "freezes"
	requestCutShort = "requests cut before their end"
	requestDropped  = "requests abandoned once sent"
	answerCut       = "answers cut after their commit"
	commitCutBefore = "database connections cut before COMMIT"
	commitCutAfter  = "database connections cut after COMMIT"
	fastRestart     = "fast restarts of PostgreSQL"
	crashRestart    = "immediate restarts of PostgreSQL"
	diskFilled      = "full disks"
	sunatLostReply  = "replies that SUNAT lost"
	sunatWasDown    = "gateway pages from SUNAT"
	toldUnavailable = "503s"
	learnedByReplay = "commits learned only from a replay"
	endedRejected   = "documents rejected"
	endedCancelled  = "documents cancelled"
	endedCredited   = "credit notes accepted"
)

func (s *storm) checkFaultsHappened() {
	required := []string{killedNode, killedBusyNode, frozeNode, requestCutShort, requestDropped, answerCut, diskFilled,
		sunatLostReply, sunatWasDown, toldUnavailable, learnedByReplay, endedRejected, endedCancelled, endedCredited}
	if s.database != nil {
		required = append(required, commitCutBefore, commitCutAfter, fastRestart, crashRestart)
	}
	for _, what := range required {
		if s.t.Logf("%6d %s", s.seen.of(what), what); s.seen.of(what) == 0 {
			s.t.Errorf("the run had no %s", what)
		}
	}
}

// tally counts what happened.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counts[what]++
}

func (t *tally) of(what string) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.counts[what]
}
