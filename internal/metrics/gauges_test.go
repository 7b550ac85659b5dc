package metrics

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/store"
)

func TestScrapesShareOneReading(t *testing.T) {
	var (
		now     = time.Unix(1_800_000_000, 0)
		waiting = now.Add(-90 * time.Second)
		reads   int
		failure error
	)
	m := New()
	err := m.AddGauges(func(store.Environment) (store.Gauges, error) {
		reads, now = reads+1, now.Add(100*time.Millisecond)
		return store.Gauges{Unsettled: 7, WaitingSince: waiting}, failure
	}, func() time.Time { return now })
	if err != nil {
		t.Fatal(err)
	}
	scrape := func() string {
		response := httptest.NewRecorder()
		m.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		return response.Body.String()
	}

	first := scrape()
	for _, line := range []string{`unavez_queue_depth{environment="live"} 7`, `unavez_queue_oldest_age_seconds{environment="test"} 90`, "unavez_database_up 1"} {
		if !strings.Contains(first, line+"\n") {
			t.Errorf("no %s in:\n%s", line, first)
		}
	}
	failure, now = errors.New("away"), now.Add(9*time.Second)
	if scrape(); reads != 2 {
		t.Errorf("a reading that took 0.2 s was repeated within 10 s: %d reads", reads)
	}
	now = now.Add(time.Second)
	if away := scrape(); !strings.Contains(away, "unavez_database_up 0\n") || strings.Contains(away, "unavez_queue_depth") {
		t.Errorf("with the database away:\n%s", away)
	}
	if scrape(); reads != 3 {
		t.Errorf("a failed reading was repeated at once: %d reads", reads)
	}
}
