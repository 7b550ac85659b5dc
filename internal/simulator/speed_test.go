package simulator

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unavez/unavez/internal/ubl"
)

// BenchmarkSendBill times the client and the simulator together, with enough
// callers to share commits. Each call has its own scope, so that one signature serves all.
func BenchmarkSendBill(b *testing.B) {
	for _, count := range []int{5, 100, 999} {
		b.Run(fmt.Sprint(count, " lines"), func(b *testing.B) {
			w := newWorld(b)
			lines := strings.Repeat(`{"description":"Artículo","quantity":"3","unit_price":"9.90"},`, count)
			document := w.issue(`{"type":"factura",` + buyer + `,"lines":[` + strings.TrimSuffix(lines, ",") + `]}`)
			signed := w.sign(ubl.Document(document))
			var scopes atomic.Int64
			b.ReportAllocs()
			b.SetParallelism(8)
			b.ResetTimer()
			b.RunParallel(func(calls *testing.PB) {
				for client := w.client; calls.Next(); {
					client.HTTP = &http.Client{Transport: w.Transport(fmt.Sprint(scopes.Add(1)))}
					w.expect(client.SendBill(b.Context(), document.FileName(), signed), "0")
				}
			})
		})
	}
}
