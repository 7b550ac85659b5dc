package simulator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/ubl"
)

// BenchmarkSendBill times the client and the simulator together, with one commit a document.
func BenchmarkSendBill(b *testing.B) {
	for _, count := range []int{5, 100, 999} {
		b.Run(fmt.Sprint(count, " lines"), func(b *testing.B) {
			w := newWorld(b)
			lines := strings.Repeat(`{"description":"Artículo","quantity":"3","unit_price":"9.90"},`, count)
			document := w.issue(`{"type":"factura",` + buyer + `,"lines":[` + strings.TrimSuffix(lines, ",") + `]}`)
			signed := w.sign(ubl.Document(document))
			b.ReportAllocs()
			for scope := 0; b.Loop(); scope++ {
				w.client.HTTP.Transport = w.Transport(fmt.Sprint(scope))
				w.expect(w.client.SendBill(b.Context(), document.FileName(), signed), "0")
			}
		})
	}
}
