package delivery

import (
	"net/http"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
)

// claimOne leases the shop's next call, and leaves running it to the test.
func (s *shop) claimOne() outbox.Job {
	return must(s.Claim(s.t.Context(), laneName(s.Scope), 1))(s.t)[0]
}

// overtaken is a call whose worker freezes while it waits, for as long as others need to do all they can.
func overtaken(meanwhile func()) fate {
	return func(w *world, pass exchange) (*http.Response, error) {
		response, err := pass()
		w.runFor(3 * w.Timeout)
		meanwhile()
		return response, err
	}
}

func (w *world) expectStory(id, want string) {
	w.t.Helper()
	if story := w.story(id); story != want {
		w.t.Errorf("the calls were\n%s\nand not\n%s", story, want)
	}
}

func TestDeadWorkersDocumentIsTakenOverButNotByARetry(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	id := s.issue(aFactura)
	frozen := s.claimOne()
	s.retry(id)
	s.runFor(s.Timeout)
	s.expectStory(id, "sendBill:uncertain")
	s.runFor(2 * s.Timeout)
	s.expectStory(id, doubted+notThere+sent)

	calls := s.wire.calls
	if must(0, frozen(t.Context()))(t); s.wire.calls != calls {
		t.Error("a worker sent after its lease had run out")
	}
	s.expect("accepted 0 cdr", id)
}

func TestLateWorkersCDRIsKept(t *testing.T) {
	t.Parallel()
	for meanwhile, credentials := range map[string][]string{"accepted 0": {withValidity}, "pending unconfirmed": nil} {
		s := newWorld(t).openShop(store.Individually, credentials...)
		id := s.issue(aBoleta)
		s.follow(script{overtaken(func() { s.expect(meanwhile, id) })})
		s.step()
		s.expect("accepted 0 cdr", id)
		if events := s.count(receipt.DocumentAccepted); events != 1 {
			t.Errorf("there were %d events", events)
		}
	}
}

func TestLateWorkersFailureChangesNothing(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	id := s.issue(aFactura)
	s.follow(script{func(w *world, _ exchange) (*http.Response, error) {
		return overtaken(func() {})(w, func() (*http.Response, error) { return soapFault("2800", "Falla") })
	}})
	s.runFor(time.Hour)
	s.expect("accepted 0 cdr", id)
	s.expectStory(id, "sendBill:rejected "+notThere+sent)
}

func TestLateCDRThatBeliesAPersonDrawsAttention(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	id := s.issue(aBoleta)
	s.follow(script{overtaken(func() { must(0, s.settle(id, receipt.Rejected))(t) })})
	s.step()
	s.expect("rejected unconfirmed", id)
}

func TestAfterARestoreAllIsReconciledAndNoSummaryNameReturns(t *testing.T) {
	t.Parallel()
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		s := worldOn(t, db).openShop(store.BySummary, withValidity)
		factura, boleta := s.issue(aFactura), s.issue(aBoleta)
		note := s.issue(creditOf(factura))
		// What the lost database went on to do.
		s.Endpoints.channel(s.company(), must(s.accounts.Credentials(s.read(), s.company()))(t).Login).
			SendBill(t.Context(), s.document(factura).FileName(), must(s.read().DocumentXML(must(s.read().AnyDocument(factura))(t)))(t))
		s.rivalSummarizes(1)

		s.pass(time.Hour)
		must(0, s.write(s.Scope, func(b *book) error { return b.tx.DoubtUnsettled(s.CompanyID, b.now) }))(t)
		s.runFor(time.Hour)
		s.expect("accepted 0 cdr", factura, boleta, note)
		s.expectStory(factura, "getStatusCdr:accepted")
		s.expectStory(boleta, "validity:absent "+summarized)
		s.expectStory(note, notThere+sent)
	})
}
