package delivery

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

func expectRefusal(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, and not %s with %q", err, code, words)
	}
}

func TestWhatCannotBeCancelledSaysWhatToDo(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	refused, original, old := s.issue(aFactura), s.issue(aFactura), s.issue(aFactura)
	note := s.issue(creditOf(original))
	s.follow(script{rejected})
	s.runFor(time.Minute)
	expectRefusal(t, s.tryCancel(refused), fault.DocumentNotCancellable, "replaces_document_id")
	expectRefusal(t, s.tryCancel(original), fault.DocumentNotCancellable, "FC01-1")
	s.cancel(note, note)
	expectRefusal(t, s.tryCancel(original), fault.DocumentNotCancellable, "FC01-1")
	s.runFor(time.Hour)
	expectRefusal(t, s.tryCancel(note), fault.DocumentNotCancellable, "already cancelled")

	// In its last minute a cancellation waits for no other.
	s.pass(receipt.VoidBy(receipt.DateOf(dawn)).AddDays(1).Start().Sub(s.now()) - time.Minute)
	s.cancel(original)
	s.runFor(time.Minute)
	s.expect("cancelled 0 cdr", note, original)
	expectRefusal(t, s.tryCancel(old), fault.DocumentNotCancellable, "credit note")
}

func TestFailedCancellationCanBeAskedForAgain(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	id := s.issue(aFactura)
	s.follow(script{well, rejected})
	for _, want := range []string{"accepted 2800 cdr", "cancelled 0 cdr"} {
		s.cancel(id)
		s.runFor(time.Hour)
		s.expect(want, id)
	}
	if failed, cancelled := s.count(receipt.DocumentCancelFailed), s.count(receipt.DocumentCancelled); failed != 1 || cancelled != 1 {
		t.Errorf("there were %d and %d events", failed, cancelled)
	}
}

func finalInvoice(advanceID string) string {
	return fmt.Sprintf(`%s, "prepayments": [{"document_id": %q, "amount": "59.00"}]`, aFactura, advanceID)
}

func TestNotesAndFinalInvoicesWaitForTheirTargets(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary)
	advance, boleta := s.issue(aFactura), s.issue(aBoleta)
	final := s.issue(finalInvoice(advance))
	waiting := []string{final, s.issue(creditOf(final)), s.issue(creditOf(boleta))}
	s.always(down)
	s.runFor(time.Hour)
	for _, id := range waiting {
		s.expectStory(id, "")
	}
	s.always(well)
	s.runFor(time.Hour)
	s.expect("accepted 0 cdr", append(waiting, advance, boleta)...)
}

func TestRejectionTakesItsDependentsAlongUnsent(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	advance := s.issue(aFactura)
	final := s.issue(finalInvoice(advance))
	note := s.issue(creditOf(final))
	s.cancel(note)
	s.follow(script{rejected})
	s.runFor(time.Hour)
	s.expect("rejected", final, note)
	if s.wire.calls != 1 || s.count(receipt.DocumentRejected) != 3 || s.count(receipt.DocumentCancelFailed) != 0 {
		t.Errorf("there were %d calls, or the wrong events", s.wire.calls)
	}
}

func TestPersonSettlesOnlyWhatIsUnconfirmed(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	id := s.issue(aBoleta)
	expectRefusal(t, s.settle(id, receipt.Accepted), fault.DocumentNotSettleable, "not unconfirmed")
	s.cancel(id)
	s.follow(script{lost, well, lost})
	s.runFor(time.Hour)
	s.expect("cancelling unconfirmed", id)
	expectRefusal(t, s.settle(id, receipt.Cancelled), fault.ValidationFailed, "document itself")
	must(0, s.settle(id, receipt.Accepted))(t)
	s.runFor(time.Hour)
	s.expect("cancelling unconfirmed", id)
	expectRefusal(t, s.settle(id, receipt.Rejected), fault.ValidationFailed, "Only the cancellation")
	must(0, s.settle(id, receipt.Cancelled))(t)
	s.expect("cancelled", id)
}

func TestLaterLookSettlesTheUnconfirmed(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	id := s.issue(aBoleta)
	s.follow(script{lost})
	s.runFor(time.Hour)
	s.retry(id)
	s.runFor(time.Second)
	s.expect("pending unconfirmed", id)
	s.upload(withValidity)
	s.runFor(testPace.Backoff.Max)
	s.expect("accepted 0", id)
	s.expectStory(id, doubted+"sendBill:duplicate sendBill:duplicate validity:accepted")
}

func TestTakenNumberPausesItsSeriesUntilMoved(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.Individually)
	ids := s.issueMany(2, aFactura)
	for _, id := range ids {
		s.rivalIssues(s.document(id).Name, otherBuyer)
	}
	s.step()
	_, err := s.tryIssue(aFactura)
	expectRefusal(t, err, fault.SeriesPaused, "F001-1")
	s.moveSeries(receipt.Name{Type: receipt.Factura, Series: "F001", Number: 100})
	s.runFor(time.Second)
	s.expect("rejected 1033 number_taken", ids...)
	s.issue(aFactura) // the second was taken before the move, and so pauses nothing
}
