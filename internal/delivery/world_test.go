package delivery

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/issuing"
	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/sunat"
	"github.com/unavez/unavez/internal/view"
)

// dawn is when every world begins.
var dawn = time.Date(2027, 3, 10, 9, 0, 0, 0, receipt.Lima)

var testPace = Pace{Backoff: outbox.Backoff{Min: time.Second, Max: 15 * time.Minute}, Timeout: 30 * time.Second, SummaryInterval: 10 * time.Minute}

// world is the real issuing and delivery code and the simulator, on a clock that tests move.
type world struct {
	t        testing.TB
	db       *store.DB
	elapsed  atomic.Int64
	keeper   *idempotency.Keeper
	accounts *account.Service
	issuing  *issuing.Service
	sunat    *simulator.Simulator
	wire     *wire
	*Service
}

func newWorld(t testing.TB) *world { return worldOn(t, storetest.Open(t, "")) }

func worldOn(t testing.TB, db *store.DB) *world {
	w := &world{t: t, db: db}
	keyring := secret.NewKeyring()
	w.keeper = &idempotency.Keeper{DB: w.db, Keyring: keyring, TTL: time.Hour, Now: w.now}
	w.accounts = &account.Service{DB: w.db, Keyring: keyring, Now: w.now}
	w.issuing = &issuing.Service{DB: w.db, Accounts: w.accounts, View: view.Renderer{Keyring: keyring}, Rates: receipt.DefaultRates(), Now: w.now}
	w.sunat = simulator.New(w.db, w.now)
	w.wire = &wire{t: t, sunat: w.sunat.Transport(register), sent: map[string]string{}}
	w.restart()
	return w
}

// register is the simulator's one scope, since each company of a world has its own RUC.
const register = "everyone"

// restart replaces the delivery service, as a new process would. A live company
// has billConsultService, and the validity API only if it has a client_id.
func (w *world) restart() {
	client := &http.Client{Transport: w.wire}
	w.Service = &Service{
		DB: w.db, Accounts: w.accounts, View: w.issuing.View, Pace: testPace, Metrics: metrics.New(), Now: w.now,
		Endpoints: Endpoints{
			Live: simulator.URLs, Simulator: func(string) http.RoundTripper { return w.wire },
			HTTP: client, Guarded: client, Tokens: sunat.NewTokens(w.now),
		},
	}
}

func (w *world) now() time.Time          { return dawn.Add(time.Duration(w.elapsed.Load())) }
func (w *world) pass(time time.Duration) { w.elapsed.Add(int64(time)) }
func (w *world) read() store.Queries     { return w.db.Read(w.t.Context()) }

// must ends the test on an error. Use it as must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (w *world) setFaults(faults simulator.Faults) {
	storetest.Write(w.t, w.db, func(tx *store.Tx) error { return simulator.SetFaults(tx, register, faults) })
}

func (w *world) step() int {
	loop := w.Loop()
	return must(loop.Step(w.t.Context()))(w.t)
}

// runFor delivers while the clock moves on.
func (w *world) runFor(span time.Duration) { w.runWith(w.step, time.Millisecond, span) }

// runWith calls step whenever work is due, and jumps the clock over the rest of a span, by a tick or more.
func (w *world) runWith(step func() int, tick, span time.Duration) {
	for end := w.now().Add(span); w.now().Before(end); {
		if step() == 0 {
			w.pass(max(tick, w.nextTurn(end).Sub(w.now())))
		}
	}
}

// nextTurn returns when something may next fall due, but no later than a limit.
func (w *world) nextTurn(limit time.Time) time.Time {
	if len(must(w.DueLanes(w.t.Context()))(w.t)) > 0 {
		return w.now()
	}
	var turns []time.Time
	for _, head := range must(w.read().Heads("", w.now()))(w.t) {
		turns = append(turns, w.dueAt(head))
		if head.NextAttemptAt.IsZero() {
			turns = append(turns, w.now().Add(w.Timeout)) // a lease will run out
		}
	}
	for _, held := range must(w.read().HeldCompanies())(w.t) {
		turns = append(turns, held.ProbeAt)
	}
	return slices.MinFunc(append(slices.DeleteFunc(turns, func(at time.Time) bool { return !at.After(w.now()) }), limit), time.Time.Compare)
}

// perform runs a change as the API would, with a JSON body.
func perform[In any](w *world, scope store.Scope, body string, change func(*idempotency.Claim, input.Body[In]) (jsontext.Value, error)) (id string, err error) {
	in := must(input.Decode[In]([]byte(body)))(w.t)
	response, err := w.keeper.Do(w.t.Context(), idempotency.Request{Caller: &store.APIKey{ID: "key_test", Scope: scope}},
		func(claim *idempotency.Claim) (jsontext.Value, error) { return change(claim, in) })
	if err != nil {
		return "", err
	}
	var answer struct {
		ID string `json:"id"`
	}
	return answer.ID, json.Unmarshal(response.Body, &answer)
}

// story lists a document's calls and what each meant, oldest first.
func (w *world) story(id string) string {
	var calls []string
	for _, attempt := range slices.Backward(must(w.read().Attempts(id, store.Page{Limit: 1000}))(w.t)) {
		calls = append(calls, fmt.Sprintf("%s:%s", attempt.Operation, attempt.Outcome))
	}
	return strings.Join(calls, " ")
}

func (w *world) document(id string) *store.Delivery { return must(w.read().Delivery(id))(w.t) }

// standing puts a state in a few words, such as "rejected 1033 number_taken" or "accepted 0 cdr".
func standing(state receipt.State) string {
	words, answer := []string{string(state.Status())}, state.Sunat
	if state.Cancellation != nil && state.Verdict == receipt.Accepted {
		answer = state.Cancellation.Sunat
	}
	if answer.Code != nil {
		words = append(words, *answer.Code)
	}
	if answer.HasCDR {
		words = append(words, "cdr")
	}
	if state.Attention != nil {
		words = append(words, string(state.Attention.Code))
	}
	return strings.Join(words, " ")
}

// expect fails unless each document has a standing.
func (w *world) expect(want string, ids ...string) {
	w.t.Helper()
	for _, id := range ids {
		if d := w.document(id); standing(d.State) != want {
			w.t.Fatalf("%s is %q and not %q, after %s", d.Label(), standing(d.State), want, w.story(id))
		}
	}
}
