package delivery

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/sign"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
)

// always makes one thing happen to every call.
func (w *world) always(happens fate) {
	w.wire.meddle = func(_ string, pass exchange) (*http.Response, error) { return happens(w, pass) }
}

func (s *shop) expectAttention(want receipt.AttentionCode) {
	s.t.Helper()
	if got := s.company().Attention; (got == nil) != (want == "") || got != nil && got.Code != want {
		s.t.Fatalf("the company's attention is %+v and not %q", got, want)
	}
}

func (s *shop) count(change receipt.Change) int {
	return len(slices.DeleteFunc(must(s.read().Events(s.Scope, 0, 100_000))(s.t), func(e *store.Event) bool { return e.Type != change }))
}

func TestOutageIsProbedAndItsBacklogDrainsPromptly(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	ids := s.issueMany(40, aFactura)
	s.always(dropped)
	s.runFor(time.Hour)
	// A probe every 30 to 60 seconds, after a few sooner ones.
	if s.wire.calls < 60 || s.wire.calls > 130 {
		t.Errorf("an hour's outage drew %d calls", s.wire.calls)
	}
	s.always(well)
	s.runFor(maxOutageProbe + 2*testPace.Backoff.Min)
	s.expect("accepted 0 cdr", ids...)
}

func TestFilesThatAlwaysFailHoldUpNobody(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	s.wire.meddle = func(file string, pass exchange) (*http.Response, error) {
		if strings.Contains(file, "-B001-") {
			return dropped(s.world, pass)
		}
		return pass()
	}
	bad := s.issueMany(outageAfter+1, aBoleta, s.dated(-4))
	s.runFor(time.Hour)
	good := s.issueMany(5, aFactura)
	s.runFor(2 * maxOutageProbe)
	s.expect("accepted 0 cdr", good...)
	s.expect("pending", bad...)
}

func TestRefusedLoginHoldsOnlyItsCompany(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	locked, other := w.openShop(store.Individually), w.openShop(store.Individually)
	locked.upload(login("wrong"))
	ids := locked.issueMany(20, aFactura)
	w.runFor(time.Hour)
	locked.expectAttention(receipt.CredentialsRefused)
	w.expect("pending credentials_refused", ids[0])
	if events := locked.count(receipt.CompanyAttention); w.wire.calls > 20 || events != 1 {
		t.Errorf("an hour with a wrong password drew %d calls and %d events", w.wire.calls, events)
	}
	neighbour := other.issue(aFactura)
	w.runFor(time.Millisecond)
	w.expect("accepted 0 cdr", neighbour)

	locked.upload(login("moddatos"))
	w.runFor(2 * testPace.Backoff.Min)
	w.expect("accepted 0 cdr", ids...)
}

func TestLoginRefusedAtRandomMendsItself(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	ids := s.issueMany(5, aFactura)
	s.follow(script{says("0111")})
	s.step()
	s.expectAttention(receipt.CredentialsRefused)
	s.runFor(3 * testPace.Backoff.Min)
	s.expect("accepted 0 cdr", ids...)
	s.expectAttention("")
}

func TestUnfitCertificateSpendsOneNumberAndTheRestAreSignedAgain(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	ids := s.issueMany(10, aFactura)
	signed := func(id string) []byte { return must(s.read().DocumentXML(must(s.read().AnyDocument(id))(t)))(t) }
	left, unsent := signed(ids[0]), signed(ids[2])
	s.follow(script{dropped, says("2325"), well, well, says("2325")})
	s.runFor(time.Hour)
	s.expect("rejected 2325 issuer_unfit", ids[1])
	s.expect("pending", ids[2:]...)
	s.expectAttention(receipt.IssuerUnfit)

	// The first keeps its bytes, so SUNAT refuses it. That says nothing of the new certificate.
	s.wire.meddle = func(file string, pass exchange) (*http.Response, error) {
		if strings.HasSuffix(file, "F001-1") {
			return soapFault("2325", "Falla")
		}
		return pass()
	}
	s.upload(newCertificate())
	s.runFor(time.Minute)
	s.expect("rejected 2325 issuer_unfit", ids[0])
	s.expect("accepted 0 cdr", ids[2:]...)
	s.expectAttention("")
	hash, _, err := sign.Verify(signed(ids[2]))
	if err != nil || hash != s.document(ids[2]).Hash || bytes.Equal(signed(ids[2]), unsent) || !bytes.Equal(signed(ids[0]), left) {
		t.Errorf("signing again gave the hash %s (%v), or touched the wrong document", hash, err)
	}
}

func TestFetchedRefusalOfTheCertificateHoldsUnlessItWasReplaced(t *testing.T) {
	t.Parallel()
	for _, want := range []receipt.AttentionCode{receipt.IssuerUnfit, ""} {
		s := newWorld(t).openShop(store.Individually)
		id := s.issue(aFactura)
		s.follow(script{with(simulator.Faults{Fault: simulator.Reject, Code: "2325"}, lost)})
		s.step()
		if want == "" {
			s.upload(newCertificate())
		}
		s.runFor(time.Minute)
		s.expect("rejected 2325 cdr issuer_unfit", id)
		s.expectAttention(want)
	}
}

func TestNearestDeadlineGoesFirst(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	s.issue(aBoleta)
	s.issue(aFactura)
	s.issue(aBoleta, s.dated(-4))
	var order []string
	s.wire.meddle = func(file string, pass exchange) (*http.Response, error) {
		order = append(order, strings.TrimPrefix(file, s.ruc))
		return pass()
	}
	s.runFor(time.Second)
	if !slices.Equal(order, []string{"-03-B001-2", "-01-F001-1", "-03-B001-1"}) {
		t.Errorf("the order was %v", order)
	}
}

func TestCallsDoubleUpToTheBoundAndStartAgainFromOne(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	s.issueMany(100, aBoleta)
	var rounds []int
	for range 8 {
		rounds = append(rounds, s.step())
	}
	s.pass(time.Millisecond)
	s.issueMany(5, aBoleta)
	if rounds = append(rounds, s.step()); !slices.Equal(rounds, []int{1, 2, 4, 8, 16, 32, 32, 5, 1}) {
		t.Errorf("the rounds had %v calls", rounds)
	}
}

func TestSlowFirstCallGoesAloneUntilItSeemsStuck(t *testing.T) {
	var l lane
	l.start(1, dawn)
	for waited, want := range map[time.Duration]int{0: 0, 9 * time.Second: 0, 10 * time.Second: 10} {
		if room := l.room(dawn.Add(waited), 30*time.Second); room != want {
			t.Errorf("after %s there is room for %d calls, and not %d", waited, room, want)
		}
	}
}

func TestDeadlineIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	near, far := s.issue(aFactura, s.dated(-2)), s.issue(aFactura, s.dated(-1))
	warn := func() { must(0, s.WarnOfDeadlines(t.Context()))(t) }
	warn()
	s.expect("pending", near) // it has not had its chance yet
	s.always(down)
	s.runFor(2 * time.Minute)
	warn()
	warn()
	s.expect("pending deadline_near", near)
	s.expect("pending", far)
	s.always(well)
	s.runFor(time.Hour)
	s.expect("accepted 0 cdr", near, far)
	if events := s.count(receipt.DocumentAttention); events != 1 {
		t.Errorf("there were %d warnings", events)
	}
}
