package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/unavez/unavez/bench/rig"
	"github.com/unavez/unavez/internal/store"
)

// site is the installation that is filled and measured.
type site struct {
	*rig.Server
	options
	lab *rig.Lab
	db  *sql.DB
	// large is the company that holds a tenth of the documents, and the only one that can sign.
	large, small company
	// samples are spread evenly over the year, oldest first.
	samples []replica
	peakMB  float64
}

type company struct{ id, key string }

func newSite(lab *rig.Lab, o options) (*site, error) {
	server, err := lab.Start(rig.Setup{Postgres: o.engine == "postgres", Flags: []string{"--idempotency-ttl", "1s"}})
	if err != nil {
		return nil, err
	}
	s := &site{Server: server, options: o, lab: lab}
	if s.Cluster != nil {
		s.db, err = sql.Open("pgx", s.Cluster.URL())
	} else {
		file := filepath.Join(s.Folder, "unavez-data", store.SQLiteFile)
		s.db, err = sql.Open("sqlite", file+"?_pragma=busy_timeout(5000)&_pragma=synchronous(OFF)&_pragma=cache_size(-500000)")
	}
	if err != nil {
		server.Close()
		return nil, err
	}
	s.db.SetMaxOpenConns(1) // temporary tables belong to a connection
	return s, nil
}

func (s *site) close() {
	s.db.Close()
	s.Close()
}

func (s *site) exec(statements ...string) error {
	for _, statement := range statements {
		if _, err := s.db.Exec(statement); err != nil {
			return fmt.Errorf("%.200s: %w", statement, err)
		}
	}
	return nil
}

func (s *site) number(query string) (n int64, err error) {
	err = s.db.QueryRow(query).Scan(&n)
	return n, err
}

// pick returns what suits the engine.
func (s *site) pick(onSQLite, onPostgres string) string {
	if s.Cluster != nil {
		return onPostgres
	}
	return onSQLite
}

func (s *site) printLog() error {
	text, err := os.ReadFile(filepath.Join(s.Folder, "log"))
	fmt.Fprintf(os.Stderr, "The server's log ends:\n%s\n", text[max(0, len(text)-2000):])
	return err
}

func (s *site) procFile(name string) (string, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", s.Pid, name))
	return string(text), err
}

var peakResident = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// halt notes the most memory that the server has held, and stops it.
func (s *site) halt() error {
	status, err := s.procFile("status")
	match := peakResident.FindStringSubmatch(status)
	if match == nil {
		return errors.Join(errors.New("found no peak of memory in /proc"), err)
	}
	kibibytes, err := strconv.ParseFloat(match[1], 64)
	s.peakMB = max(s.peakMB, kibibytes*1024/1e6)
	return errors.Join(err, s.Halt())
}

// busyTime is the processor time that the server has used.
func (s *site) busyTime() (time.Duration, error) {
	const tick = 10 * time.Millisecond
	stat, err := s.procFile("stat")
	if err != nil {
		return 0, err
	}
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(stat)[13:15], " "), &user, &system)
	return (user + system) * tick, err
}

// measureRest starts the server with its workers, and leaves it alone.
func (s *site) measureRest() error {
	const settling, span = 2 * time.Second, 20 * time.Second
	started := time.Now()
	if err := s.Serve(); err != nil {
		return err
	}
	if _, err := s.Conns[0].Get("/readyz"); err != nil {
		return err
	}
	under("Start-up, until ready", millis(time.Since(started)), 1000, "ms")
	time.Sleep(settling)
	before, errBefore := s.busyTime()
	time.Sleep(span)
	after, errAfter := s.busyTime()
	under("Idle, share of a core", 100*float64(after-before)/float64(span), 1, "%")
	return errors.Join(errBefore, errAfter)
}
