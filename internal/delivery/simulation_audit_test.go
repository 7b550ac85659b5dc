package delivery

import (
	"fmt"
	"maps"
	"math"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// audit holds every document against the simulator's register and against its events.
func (t *trader) audit() {
	events := map[string][]*store.Event{}
	for _, event := range must(t.read().Events(t.Scope, 0, math.MaxInt32))(t.t) {
		events[event.DocumentID] = append(events[event.DocumentID], event)
	}
	for _, id := range t.ids {
		d := t.document(id)
		for _, wrong := range []string{t.auditVerdict(d), t.auditEvents(d, events[id])} {
			if wrong != "" {
				t.t.Errorf("%s is %q, but %s; its calls were %s", d.FileName(), standing(d.State), wrong, t.story(id))
			}
		}
		t.sim.tally[standing(d.State)]++
		if d.BySummary && t.company().BoletaDelivery == store.Individually {
			t.sim.tally["late boleta"]++
		}
	}
}

// auditVerdict returns what is wrong, if anything is.
func (t *trader) auditVerdict(d *store.Delivery) string {
	status, registered, rivals := d.State.Status(), t.registered(&d.Document), t.rivals[d.FileName()]
	taken := d.State.Attention != nil && d.State.Attention.Code == receipt.NumberTaken
	switch {
	case rivals && status != receipt.Rejected:
		return "its number is another system's"
	case !rivals && taken:
		return "no other system has its number"
	case !rivals && status != registered && (status != receipt.Rejected || registered != ""):
		return fmt.Sprintf("SUNAT has it as %q", registered)
	case d.Queue != "":
		return "it is still queued"
	case d.State.Sunat.HasCDR != (must(t.read().DocumentCDR(d.ID))(t.t) != nil):
		return "has_cdr is wrong"
	default:
		return ""
	}
}

func (t *trader) auditEvents(d *store.Delivery, events []*store.Event) string {
	got, want := map[receipt.Change]int{}, map[receipt.Change]int{}
	var attention *receipt.Attention
	for _, event := range events {
		if event.Type == receipt.DocumentAttention {
			attention = event.State.Attention
		} else {
			got[event.Type]++
		}
	}
	failed := t.cancellations[d.ID]
	switch d.State.Status() {
	case receipt.Rejected:
		want[receipt.DocumentRejected], failed = 1, 0
	case receipt.Cancelled:
		want[receipt.DocumentAccepted], want[receipt.DocumentCancelled], failed = 1, 1, failed-1
	default:
		want[receipt.DocumentAccepted] = 1
	}
	if failed > 0 {
		want[receipt.DocumentCancelFailed] = failed
	}
	switch {
	case !maps.Equal(got, want):
		return fmt.Sprintf("its events are %v and not %v", got, want)
	case d.State.Attention.NewSince(attention):
		return "its attention had no event"
	default:
		return ""
	}
}
