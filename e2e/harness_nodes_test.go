package e2e

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/view"
)

// serveTogether starts a node for each role, all at once.
func (in *install) serveTogether(roles ...string) []*server {
	in.t.Helper()
	nodes, errs := make([]*server, len(roles)), make([]error, len(roles))
	var starting sync.WaitGroup
	for i, role := range roles {
		starting.Go(func() { nodes[i], errs[i] = in.tryStart(in.serveCommand("--role", role)) })
	}
	starting.Wait()
	if err := errors.Join(errs...); err != nil {
		in.t.Fatal(err)
	}
	return nodes
}

// theDemoKey returns the key that exactly one of the nodes must have printed.
func theDemoKey(t *testing.T, nodes []*server) string {
	t.Helper()
	printers := slices.DeleteFunc(slices.Clone(nodes), func(s *server) bool { return !strings.Contains(s.Printed, "uv_test_") })
	if len(printers) != 1 {
		t.Fatalf("%d nodes printed a demo key", len(printers))
	}
	return printers[0].demo().key
}

// inBackground makes a request while the test goes on.
func inBackground(send func() reply) <-chan reply {
	answer := make(chan reply, 1)
	go func() { answer <- send() }()
	return answer
}

func (r reply) asksForRetry() bool {
	return r.status == 0 || r.status == http.StatusServiceUnavailable ||
		r.status == http.StatusConflict && strings.Contains(r.body, string(fault.KeyInProgress))
}

// checkNumbering fails the test unless each company's series runs from 1 with no gap or repeat.
func checkNumbering(t *testing.T, documents []view.Document) {
	t.Helper()
	bySeries := map[string][]int64{}
	for _, document := range documents {
		series := document.CompanyID + " " + document.Series
		bySeries[series] = append(bySeries[series], document.Number)
	}
	for series, numbers := range bySeries {
		slices.Sort(numbers)
		for i, number := range numbers {
			if number != int64(i+1) {
				t.Errorf("%s has number %d where %d belongs", series, number, i+1)
				break
			}
		}
	}
}

// retry is postWithKey for up to a minute, until the answer is final. It is safe in any goroutine.
func (c caller) retry(key, path, body string) reply {
	return untilFinal(func() reply { return c.postWithKey(key, path, body) })
}

func (c caller) retryGet(path string) reply { return untilFinal(func() reply { return c.get(path) }) }

func untilFinal(send func() reply) reply {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if r := send(); !r.asksForRetry() || time.Now().After(deadline) {
			return r
		}
	}
}
