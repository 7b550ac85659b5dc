package e2e

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"testing/iotest"
	"time"

	"github.com/unavez/unavez/e2e/process"
)

// balancerPatience is how long a request waits for a node, such as a frozen one, before the client must try another.
const balancerPatience = 2 * time.Second

// fleet is the nodes of a chaos run, behind a load balancer that cuts connections when told to.
type fleet struct {
	in      *install
	flags   []string
	seen    *tally
	members []*member
	// front calls the balancer with the demo key.
	front caller
	// nextCut names what will befall the next change.
	nextCut atomic.Pointer[string]
	turn    atomic.Uint64
}

// member is a place in the fleet, filled by one process after another.
type member struct {
	role string
	// node is nil while the place is empty.
	node     atomic.Pointer[process.Process]
	log      *journal
	requests atomic.Int64
}

func startFleet(in *install, seen *tally, roles, flags []string) *fleet {
	f := &fleet{in: in, flags: flags, seen: seen}
	for _, role := range roles {
		m := &member{role: role}
		f.members = append(f.members, m)
		f.start(m)
		in.t.Cleanup(func() { f.kill(m) })
	}
	balancer := httptest.NewServer(f)
	in.t.Cleanup(balancer.Close)
	f.front = (&server{Process: f.members[0].node.Load(), install: in}).demo()
	f.front.url = balancer.URL
	return f
}

func (f *fleet) start(m *member) {
	m.log = &journal{}
	node, err := process.Start(f.in.serveCommand(append([]string{"--role", m.role}, f.flags...)...), m.log)
	if err != nil {
		f.in.t.Fatalf("%v\n%s", err, m.log)
	}
	m.node.Store(node)
}

// kill also fails the test if the node met any trouble but the database's absence.
func (f *fleet) kill(m *member) {
	node := m.node.Swap(nil)
	if node == nil {
		return
	}
	if node.Ended() {
		f.in.t.Errorf("a node ended by itself, with %v:\n%s", node.Stop(), withoutRoutine(m.log.String()))
	}
	node.Crash()
	for line := range strings.Lines(m.log.String()) {
		if strings.Contains(line, `"level":"ERROR"`) && strings.HasSuffix(line, "\n") &&
			!strings.Contains(line, "database_unavailable") && !strings.Contains(line, "The database did not answer") {
			f.in.t.Errorf("a node logged %s", line)
			return
		}
	}
}

// ServeHTTP passes a request to the next node, and passes any failure back as a broken connection.
func (f *fleet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m := f.members[f.turn.Add(1)%2] // a third member is a worker
	node := m.node.Load()
	if node == nil {
		panic(http.ErrAbortHandler)
	}
	m.requests.Add(1)
	defer m.requests.Add(-1)
	response, body, err := f.forward(r, node.URL)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	w.Write(body)
}

var errCut = errors.New("the balancer cut the connection")

func (f *fleet) forward(r *http.Request, origin string) (*http.Response, []byte, error) {
	ctx, hangUp := context.WithTimeout(r.Context(), balancerPatience)
	defer hangUp()
	sent, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, nil, err
	}
	content := io.Reader(bytes.NewReader(sent))
	switch {
	case f.takeCut(r, requestCutShort):
		content = io.MultiReader(bytes.NewReader(sent[:len(sent)/2]), iotest.ErrReader(errCut))
	case f.takeCut(r, requestDropped):
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			WroteRequest: func(httptrace.WroteRequestInfo) { time.AfterFunc(time.Millisecond, hangUp) },
		})
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, origin+r.URL.RequestURI(), content)
	if err != nil {
		return nil, nil, err
	}
	// Without GetBody, net/http cannot retry behind the client's back.
	request.Header, request.GetBody = r.Header, nil
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	committed := response.StatusCode/100 == 2 && response.Header.Get("Idempotent-Replayed") == ""
	if committed && f.takeCut(r, answerCut) {
		return nil, nil, errCut
	}
	body, err := io.ReadAll(response.Body)
	return response, body, err
}

// takeCut reports, for one change only, that this is the cut that was asked for.
func (f *fleet) takeCut(r *http.Request, what string) bool {
	next := f.nextCut.Load()
	if r.Method != http.MethodPost || next == nil || *next != what || !f.nextCut.CompareAndSwap(next, nil) {
		return false
	}
	f.seen.add(what)
	return true
}
