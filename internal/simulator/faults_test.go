package simulator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/sunat"
)

func TestEachFaultSpoilsOneSending(t *testing.T) {
	w := newWorld(t)
	for _, test := range []struct {
		faults  Faults
		outcome sunat.Outcome
		codes   string
		state   receipt.Status
	}{
		{Faults{Fault: Down}, sunat.NotSent, "", ""},
		{Faults{Fault: Slow, DelayMS: 1}, sunat.Accepted, "0", receipt.Accepted},
		{Faults{Fault: LoseReply}, sunat.Uncertain, "", receipt.Accepted},
		{Faults{Fault: HTML}, sunat.Uncertain, "", ""},
		{Faults{Fault: Empty}, sunat.Uncertain, "", ""},
		{Faults{Fault: Empty, Stored: true}, sunat.Uncertain, "", receipt.Accepted},
		{Faults{Fault: Code}, sunat.Uncertain, "0109", ""},
		{Faults{Fault: Code, Code: "0111", Stored: true}, sunat.CredentialsRefused, "0111", receipt.Accepted},
		{Faults{Fault: Code, Code: "1033"}, sunat.Duplicate, "1033", ""},
		{Faults{Fault: " Reject "}, sunat.Rejected, "2800", receipt.Rejected},
		{Faults{Fault: Reject, Code: "2325"}, sunat.IssuerUnfit, "2325", receipt.Rejected},
		{Faults{Fault: Observe, Code: "3030"}, sunat.Accepted, "0 3030", receipt.Accepted},
	} {
		test.faults.Count = 1
		w.misbehave(test.faults)
		document := w.issue(factura)
		reply := w.send(document)
		if got := sunat.Meaning(reply, sunat.Expected{FileName: document.FileName()}); got != test.outcome {
			t.Errorf("%+v: %s, want %s", test.faults, got, test.outcome)
		}
		w.expect(reply, test.codes)
		w.expectState(document, test.state)
		w.accepted(factura)
	}
}

func TestASlowReplyEndsWithItsContext(t *testing.T) {
	w := newWorld(t)
	w.misbehave(Faults{Fault: Slow, DelayMS: maxDelayMS})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if reply := w.client.GetStatus(ctx, "1"); sunat.Meaning(reply, sunat.Expected{}) != sunat.Uncertain {
		t.Errorf("%+v", reply)
	}
}

func TestTicketFaultsLastUntilCleared(t *testing.T) {
	w := newWorld(t)
	document := w.issue(boleta)
	w.misbehave(Faults{Fault: StuckTicket})
	sent := w.sendSummary(w.summary(report(document)))
	w.expect(w.outcome(sent), "0098")
	w.misbehave(Faults{Fault: LostTicket, RUC: testRUC})
	w.expect(w.client.GetStatus(t.Context(), sent.Ticket), "0127")
	w.expectState(document, receipt.Accepted)
	w.misbehave(Faults{})
	w.expect(w.outcome(sent), "0")
}

func TestFaultsKeepToTheirTarget(t *testing.T) {
	w := newWorld(t)
	worldOn(t, w.db, "test/other").misbehave(Faults{Fault: Down})
	w.accepted(boleta)
	w.misbehave(Faults{Fault: Down, RUC: "20000000001"})
	w.accepted(boleta)
	w.misbehave(Faults{Fault: Code, Operations: []sunat.Operation{"getstatuscdr"}})
	w.expect(w.client.GetStatusCDR(t.Context(), testRUC, w.accepted(factura).Name), "0109")

	good, bad := w.issue(boleta), w.issue(boleta)
	w.misbehave(Faults{Fault: Reject, Document: bad.Label()})
	if line, named := w.settle(report(good), report(bad)).Blames([]receipt.Name{good.Name, bad.Name}); line != 1 || !named {
		t.Errorf("blamed line %d (%v)", line, named)
	}
	w.expect(w.settle(report(good)), "0")
}

func TestACountHoldsAcrossNodes(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		worldOn(t, db, testScope).misbehave(Faults{Fault: Down, Count: 7})
		var spoiled atomic.Int32
		var nodes sync.WaitGroup
		for range 20 {
			nodes.Go(func() {
				if worldOn(t, db, testScope).client.GetStatus(t.Context(), "1").NeverSent {
					spoiled.Add(1)
				}
			})
		}
		if nodes.Wait(); spoiled.Load() != 7 {
			t.Errorf("%d calls spoiled", spoiled.Load())
		}
	})
}

func TestASeedRepeatsUnderConcurrency(t *testing.T) {
	storetest.OnBothEngines(t, func(t *testing.T, db *store.DB) {
		w := worldOn(t, db, testScope)
		run := func(seed int64) (replies [50][4]string) {
			w.misbehave(Faults{Fault: Mix, Seed: seed})
			var callers sync.WaitGroup
			for i := range replies {
				callers.Go(func() {
					for call := range replies[i] {
						reply := w.client.ConsultStatus(t.Context(), testRUC, receipt.Name{Type: receipt.Factura, Series: "F001", Number: int64(i)})
						replies[i][call] = fmt.Sprint(reply.HTTPStatus, reply.NeverSent, reply.Code)
					}
				})
			}
			callers.Wait()
			return replies
		}
		first := run(1)
		if run(1) != first || run(2) == first {
			t.Error("a seed does not decide the run")
		}
		seen := map[string]int{}
		for _, calls := range first {
			for _, reply := range calls {
				seen[reply]++
			}
		}
		if unspoiled := seen[fmt.Sprint(200, false, "0011")]; unspoiled < 120 || unspoiled > 160 || len(seen) < 8 {
			t.Errorf("%d of 200 calls unspoiled; replies %v", unspoiled, slices.Collect(maps.Keys(seen)))
		}
	})
}

func TestBadFaultsAreRefusedByPointer(t *testing.T) {
	for want, faults := range map[string]Faults{
		"[]":                     {},
		"[/fault]":               {Code: "2800"},
		"[/code /stored]":        {Fault: Reject, Code: "0109", Stored: true},
		"[/code /delay_ms]":      {Fault: Slow, Code: "0109", DelayMS: maxDelayMS + 1},
		"[/count /rate]":         {Fault: Down, Count: -1, Rate: decimal.Int(30)},
		"[/operations/1]":        {Fault: Reject, Operations: []sunat.Operation{sunat.SendBill, sunat.GetStatus}},
		"[/code /ruc /document]": {Fault: Code, Code: "109", RUC: "1", Document: "7"},
	} {
		var problems fault.Problems
		faults.Check(&problems)
		var pointers []string
		for _, problem := range problems {
			pointers = append(pointers, problem.Pointer)
		}
		if fmt.Sprint(pointers) != want {
			t.Errorf("got %v, want %s", problems, want)
		}
	}
}
