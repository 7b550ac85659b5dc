package delivery

import (
	"sync"
	"time"

	"github.com/unavez/unavez/internal/together"
)

// stallStep is how long slow calls keep one more from starting.
const stallStep = time.Second

// lane is what this process remembers of one company's calls. Losing it loses nothing.
//
// A company starts with one call and earns another with each answer, so that a
// certificate that SUNAT refuses spends one number and not a whole batch.
type lane struct {
	mutex           sync.Mutex
	running, earned int
	// stirred is when a call last ended, or began with none running.
	stirred time.Time

	results together.Line[*entry]
}

func (s *Service) lane(companyID string) *lane {
	l, known := s.lanes.Load(companyID)
	if !known {
		l, _ = s.lanes.LoadOrStore(companyID, &lane{})
	}
	return l.(*lane)
}

// room returns how many more calls may start. The first answer is awaited for a third
// of a call's timeout, since a slow refusal of the certificate should spend one number too.
func (l *lane) room(now time.Time, timeout time.Duration) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.running == 0 {
		return 1 + l.earned
	}
	stalled := now.Sub(l.stirred)
	if l.earned == 0 && stalled < timeout/3 {
		stalled = 0
	}
	return 1 + l.earned + int(stalled/stallStep) - l.running
}

// restIfDrained starts again from one call if all that is due fell due after the last call ended.
func (l *lane) restIfDrained(dueSince time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.running == 0 && dueSince.After(l.stirred) {
		l.earned = 0
	}
}

func (l *lane) start(calls int, now time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.running == 0 && calls > 0 {
		l.stirred = now
	}
	l.running += calls
}

func (l *lane) end(now time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.running, l.stirred = l.running-1, now
}

// learn takes a call's result, and whether the company is held after it.
func (l *lane) learn(r result, held bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if held {
		l.earned = 0
	} else if !r.unanswered() {
		l.earned = min(l.earned+1, callsPerCompany)
	}
}
