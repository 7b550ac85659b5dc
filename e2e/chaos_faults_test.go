package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/unavez/unavez/e2e/process"
)

// longFreeze outlasts a lease on work and a transaction's locks, so the node wakes to find them taken.
const longFreeze = 5500 * time.Millisecond

func (s *storm) faults() []func() {
	faults := []func(){func() { s.freeze(s.upTo(300 * time.Millisecond)) }, s.cutClients, s.rejectOne}
	if s.database == nil {
		return append(faults, s.fillSQLiteDisk)
	}
	return append(faults, s.fillPostgresDisk, s.cutCommits,
		func() { s.restartDatabase(process.FastShutdown, "database system was shut down", fastRestart) },
		func() { s.restartDatabase(process.ImmediateShutdown, "automatic recovery in progress", crashRestart) })
}

func (s *storm) upTo(limit time.Duration) time.Duration {
	return time.Duration(s.random.Int64N(int64(limit)))
}

// midTraffic returns a node at a moment when the clients are making headway and have more to send.
func (s *storm) midTraffic() *member {
	s.tills.finish(4)
	s.tills.offer()
	time.Sleep(s.upTo(5 * time.Millisecond))
	return s.fleet.members[s.random.IntN(len(s.fleet.members))]
}

// keepBusyUntil sends orders until something has been seen once more.
func (s *storm) keepBusyUntil(what string, cause func()) {
	before := s.seen.of(what)
	cause()
	eventually(s.t, what, func() bool {
		s.tills.offer()
		return s.seen.of(what) > before
	})
}

func (s *storm) kill() {
	victim := s.midTraffic()
	if victim.requests.Load() > 0 {
		s.seen.add(killedBusyNode)
	}
	s.fleet.kill(victim)
	s.seen.add(killedNode)
	s.fleet.start(victim)
}

func (s *storm) freeze(length time.Duration) {
	victim := s.midTraffic().node.Load()
	sendSignal(s.t, victim.Process, syscall.SIGSTOP)
	eventually(s.t, "the node to freeze", func() bool {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", victim.Pid))
		return strings.Contains(string(status), "(stopped)")
	})
	s.seen.add(frozeNode)
	for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		s.tills.offer()
	}
	sendSignal(s.t, victim.Process, syscall.SIGCONT)
}

func (s *storm) cutClients() {
	for _, what := range []string{requestCutShort, requestDropped, answerCut} {
		s.keepBusyUntil(what, func() { s.fleet.nextCut.Store(&what) })
	}
}

// cutCommits cuts on each side of a client's commit and of a worker's.
func (s *storm) cutCommits() {
	for _, clients := range []bool{true, false} {
		for side, what := range map[cut]string{cutBefore: commitCutBefore, cutAfter: commitCutAfter} {
			var done atomic.Bool
			s.keepBusyUntil(what, func() {
				s.proxy.onCommit(func(storesAnswer bool) cut {
					if storesAnswer != clients || done.Swap(true) {
						return noCut
					}
					s.seen.add(what)
					return side
				})
			})
		}
	}
}

func (s *storm) rejectOne() {
	newest := func() string { return s.fleet.front.retryGet("/v1/documents?status=rejected&limit=1").body }
	before := newest()
	s.sunat.setFaults(`{"fault": "reject", "operations": ["sendBill"], "rate": 0.2}`)
	eventually(s.t, "a rejection", func() bool {
		s.tills.offer()
		return newest() != before
	})
	s.sunat.misbehave(s.random.Int32())
}

func (s *storm) restartDatabase(mode syscall.Signal, proof, what string) {
	s.midTraffic()
	s.database.log.awaitMore(s.t, proof, func() {
		s.database.Stop(mode)
		s.database.must(s.database.Start())
	})
	s.seen.add(what)
}

// fileSizeLimit returns prlimit's arguments to fail a process's writes past an offset, as a full disk would.
func fileSizeLimit(pid, offset string) []string {
	return []string{"--pid", pid, "--fsize=" + offset + ":"}
}

// fillSQLiteDisk first tears a write near the end of the log, and then leaves no room at all.
func (s *storm) fillSQLiteDisk() {
	victim := s.midTraffic()
	limit := func(offset string) {
		for _, m := range s.fleet.members {
			if output, err := exec.Command("prlimit", fileSizeLimit(strconv.Itoa(m.node.Load().Pid), offset)...).CombinedOutput(); err != nil {
				s.t.Fatalf("prlimit: %v: %s", err, output)
			}
		}
	}
	log, err := os.Stat(s.in.sqliteFile() + "-wal")
	if err != nil {
		s.t.Fatal(err)
	}
	room := log.Size() + s.random.Int64N(100_000)
	victim.log.awaitMore(s.t, "disk I/O error", func() {
		limit(strconv.FormatInt(room, 10))
		room = room * 3 / 4 // the log starts over after a checkpoint, so its end may lie anywhere
		s.tills.offer()
	})
	s.keepBusyUntil(toldUnavailable, func() { limit("0") })
	limit("unlimited")
	s.seen.add(diskFilled)
}

// fillPostgresDisk fails the next write to its log. PostgreSQL then panics, and recovers in new processes, which have room.
func (s *storm) fillPostgresDisk() {
	s.midTraffic()
	start := len(s.database.log.String())
	for _, pid := range strings.Fields(valueOf[string](s.in, `SELECT string_agg(pid::text, ' ') FROM pg_stat_activity`)) {
		_ = s.database.Command("prlimit", fileSizeLimit(pid, "0")...).Run() // the process may have ended
	}
	eventually(s.t, "PostgreSQL to run out of room and recover", func() bool {
		s.tills.offer()
		_, since, full := strings.Cut(s.database.log.String()[start:], "File too large")
		return full && strings.Contains(since, "ready to accept connections")
	})
	s.seen.add(diskFilled)
}
