package delivery

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
)

func TestTwelveHundredBoletasAcrossMidnight(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary)
	s.pass(receipt.DateOf(dawn).AddDays(1).Start().Sub(dawn) - time.Minute)
	ids := s.issueMany(700, aBoleta)
	s.pass(2 * time.Minute)
	ids = append(ids, s.issueMany(500, aBoleta)...)
	for i := 0; i < len(ids); i += 50 {
		s.cancel(ids[i])
	}
	s.runFor(time.Hour)
	for i, id := range ids {
		want := receipt.Accepted
		if i%50 == 0 {
			want = receipt.Cancelled
		}
		s.expect(string(want)+" 0 cdr", id)
		if got := must(s.sunat.State(t.Context(), register, s.document(id).FileName()))(t); got != want {
			t.Fatalf("SUNAT has boleta %d as %q", i+1, got)
		}
	}
	var sizes []int
	for _, summary := range s.summaries() {
		sizes = append(sizes, summary.Lines)
		if summary.Status != store.SummaryAccepted || summary.MadeOn != receipt.DateOf(s.now()) {
			t.Errorf("%s is %s", summary.FileName(), summary.Status)
		}
	}
	if slices.Sort(sizes); !slices.Equal(sizes, []int{10, 14, 200, 500, 500}) {
		t.Errorf("the summaries had %v lines", sizes)
	}
}

func TestRefusedLineIsIsolated(t *testing.T) {
	t.Parallel()
	// unnamed refuses a summary that holds the line, without saying why.
	named, unnamed := simulator.Faults{Fault: simulator.Reject}, simulator.Faults{Fault: simulator.Code, Code: "2800"}
	for _, c := range []struct {
		faults    simulator.Faults
		want      string
		summaries int
	}{{named, "rejected 2800 cdr", 3}, {unnamed, "rejected 2800", 12}} {
		s := newWorld(t).openShop(store.BySummary)
		ids := s.issueMany(32, aBoleta)
		c.faults.Document = "B001-7"
		s.setFaults(c.faults)
		s.runFor(testPace.SummaryInterval + time.Minute)
		s.expect(c.want, ids[6])
		s.expect("accepted 0 cdr", slices.Delete(ids, 6, 7)...)
		if made := len(s.summaries()); made > c.summaries {
			t.Errorf("%s took %d summaries", c.faults.Fault, made)
		}
	}
}

func TestRefusedHeadingRejectsNoLine(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary)
	ids := s.issueMany(4, aBoleta)
	s.always(says("2335"))
	s.runFor(time.Hour)
	s.expect("pending file_refused", ids...)
	if made := len(s.summaries()); made > 20 {
		t.Errorf("an hour of refusals made %d summaries", made)
	}
}

func TestAnotherSystemsSummaryNamesAreSkipped(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary)
	for number := 1; number <= 40; number++ {
		s.rivalSummarizes(number)
	}
	id := s.issue(aBoleta)
	s.runFor(testPace.SummaryInterval + 2*time.Minute)
	s.expect("accepted 0 cdr", id)
}

func TestStuckTicketIsGivenUpOnlyAfterHours(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary, withValidity)
	id := s.issue(aBoleta)
	s.setFaults(simulator.Faults{Fault: simulator.StuckTicket})
	s.runFor(stuckTicketLife)
	s.expect("pending", id)
	s.runFor(time.Hour)
	s.expect("accepted 0", id)
}

func TestDocumentsDatedAheadWaitForTheirDay(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary)
	boleta, factura := s.issue(aBoleta, s.dated(1)), s.issue(aFactura, s.dated(1))
	s.cancel(factura)
	s.runFor(time.Hour)
	s.retry(boleta)
	s.retry(factura)
	s.runFor(time.Hour)
	if made := len(s.summaries()); made > 0 {
		t.Fatalf("%d summaries left before their documents' date", made)
	}
	s.runFor(24 * time.Hour)
	s.expect("accepted 0 cdr", boleta)
	s.expect("cancelled 0 cdr", factura)
}

func TestSummarysObservationGoesToTheLineItNames(t *testing.T) {
	t.Parallel()
	s := newWorld(t).openShop(store.BySummary)
	ids := s.issueMany(3, aBoleta)
	s.setFaults(simulator.Faults{Fault: simulator.Observe, Document: "B001-2"})
	s.runFor(time.Hour)
	for i, id := range ids {
		if noted := strings.Join(s.document(id).State.Sunat.Observations, ""); strings.Contains(noted, "4252") != (i == 1) {
			t.Errorf("boleta %d has the observations %q", i+1, noted)
		}
	}
}
