package input

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/receipt"
)

func BenchmarkSale(b *testing.B) {
	const line = `{"description":"Artículo de prueba","code":"A-001","quantity":2,"unit":"NIU","unit_price":"11.80"}`
	for _, lines := range []int{5, 100, 999} {
		raw := []byte(`{"type":"boleta","lines":[` + line + strings.Repeat(","+line, lines-1) + `]}`)
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if body, err := Decode[receipt.Sale](raw); err != nil || len(body.Value.Lines) != lines {
					b.Fatal(err)
				}
			}
		})
	}
}
