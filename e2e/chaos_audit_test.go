package e2e

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

func (s *storm) audit() {
	s.tills.sendAllAgain()
	checkHistory(s.t, s.tills.history())
	// From here on nothing fails, so a node is asked directly and only once.
	c := s.fleet.front
	c.url = s.fleet.members[0].node.Load().URL
	if !s.t.Failed() {
		awaitSettled(c)
	}
	documents := c.documents("")
	s.t.Logf("%d orders made %d documents", len(s.tills.orders), len(documents))
	checkNumbering(s.t, documents)
	checkOrders(s.t, s.tills.orders, documents)
	if s.t.Failed() {
		return
	}
	s.checkRegister(documents)
	s.checkEvents(c, documents)
	s.in.isSound()
}

// sendAllAgain would meet any key that is stuck. An order that was refused may go through now.
func (t *tills) sendAllAgain() {
	var sending errgroup.Group
	sending.SetLimit(tillCount)
	for _, order := range t.orders {
		sending.Go(func() error {
			order.exchanges = append(order.exchanges, t.send(order))
			return nil
		})
	}
	sending.Wait()
}

// awaitSettled fails only when a minute passes with no headway.
func awaitSettled(c caller) {
	for _, status := range []string{"pending", "cancelling"} {
		for left := c.documents("status=" + status); len(left) > 0; {
			before, deadline := len(left), time.Now().Add(time.Minute)
			for ; len(left) >= before; left = c.documents("status=" + status) {
				if stuck := left[len(left)-1]; time.Now().After(deadline) {
					c.t.Fatalf("%d documents stay %s, such as %s\nwith the attempts %.6000s", len(left), status,
						c.get(stuck.Links.Self).body, c.get(stuck.Links.Self+"/attempts").body)
				}
				time.Sleep(250 * time.Millisecond)
			}
		}
	}
}

// checkOrders holds what the clients were told against what is stored.
func checkOrders(t *testing.T, orders []*tillOrder, documents []view.Document) {
	byID, byOrder := map[string]view.Document{}, map[string][]string{}
	for _, d := range documents {
		byID[d.ID], byOrder[d.Note] = d, append(byOrder[d.Note], d.Label())
	}
	credits, cancellations := map[string]int{}, map[string][]string{}
	for _, order := range orders {
		answers := order.acknowledged()
		if made := byOrder[order.name]; !order.cancels() && len(made) != min(len(answers), 1) {
			t.Errorf("%s was acknowledged %d times and has the documents %v", order.name, len(answers), made)
		}
		if len(answers) == 0 {
			continue
		}
		checkReplays(t, order)
		told := decode[view.Document](answers[0].reply)
		stored := byID[told.ID]
		if !reflect.DeepEqual(told.Frozen, stored.Frozen) {
			t.Errorf("%s was told %+v, and stored is %+v", order.name, told.Frozen, stored.Frozen)
		}
		if order.cancels() {
			cancellations[told.ID] = append(cancellations[told.ID], order.name)
		} else if order.target != "" && stored.Status != receipt.Rejected {
			credits[order.target]++
		}
	}
	for _, d := range documents {
		if credits[d.ID] > unitsSold {
			t.Errorf("%s sold %d units and %d were returned", d.Label(), unitsSold, credits[d.ID])
		}
		asked := cancellations[d.ID]
		if d.Status != receipt.Rejected && (d.Cancellation == nil && len(asked) > 0 || d.Cancellation != nil && !slices.Contains(asked, d.Cancellation.Reason)) {
			t.Errorf("%s has the cancellation %+v, and acknowledged were %v", d.Label(), d.Cancellation, asked)
		}
	}
}

// checkReplays wants one body for a key, sent at most once as a first answer and ever after as a replay.
func checkReplays(t *testing.T, order *tillOrder) {
	first, firsts := order.acknowledged()[0], 0
	for _, e := range order.exchanges {
		if e.succeeded() && !e.replayed() {
			firsts++
		}
		if (e.succeeded() || e.sent.After(first.answered)) && (e.body != first.body || e.status != first.status || firsts > 1) {
			t.Errorf("%s was answered\n%d %.400s\nand, with %d first answers,\n%d %.400s", order.name, first.status, first.body, firsts, e.status, e.body)
		}
	}
}

// checkRegister holds every status against the simulator's own database.
func (s *storm) checkRegister(documents []view.Document) {
	db, err := store.Open(s.t.Context(), filepath.Join(s.sunat.folder, "register"), "")
	if err != nil {
		s.t.Fatal(err)
	}
	defer db.Close()
	register := simulator.New(db, time.Now)
	for _, d := range documents {
		held, err := register.State(s.t.Context(), "standalone", d.FileName())
		// A note on a rejected original is rejected without being sent.
		neverSent := held == "" && d.Status == receipt.Rejected && d.Type.IsNote()
		switch {
		case err != nil || held != d.Status && !neverSent:
			s.t.Errorf("%s of %s is %s, and SUNAT holds it as %q, %v", d.Label(), d.Issuer.RUC, d.Status, held, err)
		case d.Status == receipt.Accepted && d.Cancellation != nil:
			s.t.Errorf("%s of %s was not cancelled, though SUNAT refuses no cancellation: %+v", d.Label(), d.Issuer.RUC, *d.Cancellation)
		case d.Status == receipt.Rejected:
			s.seen.add(endedRejected)
		case d.Status == receipt.Cancelled:
			s.seen.add(endedCancelled)
		case d.Type.IsNote():
			s.seen.add(endedCredited)
		}
	}
}

var eventsOfStatus = map[receipt.Status][]receipt.Change{
	receipt.Accepted:  {receipt.DocumentAccepted},
	receipt.Rejected:  {receipt.DocumentRejected},
	receipt.Cancelled: {receipt.DocumentAccepted, receipt.DocumentCancelled},
}

func (s *storm) checkEvents(c caller, documents []view.Document) {
	followed, events := s.listener.stopFollowing(), (&feedReader{caller: c}).toTheEnd()
	if !slices.Equal(followed, events) {
		s.t.Errorf("following the feed gave %d events, which differ from the %d that it holds", len(followed), len(events))
	}
	verdicts := map[string][]receipt.Change{}
	for _, event := range events {
		if event.Type != receipt.DocumentAttention {
			verdicts[event.Data.ID] = append(verdicts[event.Data.ID], event.Type)
		}
	}
	for _, d := range documents {
		if !slices.Equal(verdicts[d.ID], eventsOfStatus[d.Status]) {
			s.t.Errorf("%s is %s after the events %v", d.Label(), d.Status, verdicts[d.ID])
		}
	}
	for _, event := range events {
		eventually(s.t, "the webhook to hear of "+event.ID, func() bool {
			_, heard := s.listener.hooked.Load(event.ID)
			return heard
		})
	}
	s.t.Logf("%d events reached the feed and the webhook", len(events))
}
