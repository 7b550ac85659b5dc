package delivery

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/store/storetest"
	"github.com/unavez/unavez/internal/testenv"
)

// BenchmarkDrain times one company's backlog of 1,000 documents through the real loop. The simulator's work is included.
func BenchmarkDrain(b *testing.B) {
	for _, engine := range []string{"sqlite", "postgres"} {
		for _, latency := range []time.Duration{0, 500 * time.Millisecond} {
			b.Run(fmt.Sprint(engine, "/", latency), func(b *testing.B) {
				var databaseURL string
				if engine == "postgres" {
					databaseURL = testenv.Postgres(b)
				}
				s := worldOn(b, storetest.Open(b, databaseURL)).openShop(store.Individually)
				s.always(func(_ *world, pass exchange) (*http.Response, error) {
					time.Sleep(latency)
					return pass()
				})
				for b.Loop() {
					b.StopTimer()
					ids := s.issueMany(1000, aFactura)
					b.StartTimer()
					s.drainInRealTime(ids)
				}
			})
		}
	}
}

func (s *shop) drainInRealTime(ids []string) {
	ctx, stop := context.WithCancel(s.t.Context())
	loop := s.Loop()
	loop.Poll, loop.Log = s.Backoff.Poll(), slog.Default()
	var running sync.WaitGroup
	running.Go(func() { loop.Run(ctx) })
	defer running.Wait()
	defer stop()
	for _, id := range ids {
		must(s.db.SettledDocument(ctx, s.Scope, id, nil))(s.t)
	}
}

// BenchmarkDueLanes shows that looking for work costs the same however much is waiting.
func BenchmarkDueLanes(b *testing.B) {
	for _, waiting := range []int{0, 100, 10_000} {
		b.Run(fmt.Sprint(waiting), func(b *testing.B) {
			s := newWorld(b).openShop(store.Individually)
			s.issueMany(waiting, aFactura)
			for b.Loop() {
				must(s.DueLanes(b.Context()))(b)
			}
		})
	}
}
