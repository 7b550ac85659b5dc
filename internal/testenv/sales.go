package testenv

import (
	"errors"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ReferenceSale is a request with either its right totals or the pointer at which it is refused.
type ReferenceSale struct {
	Name      string            `json:"name"`
	Request   jsontext.Value    `json:"request"`
	Totals    map[string]string `json:"totals"`
	RefusedAt string            `json:"refused_at"`
}

// ReferenceSales returns the sales among the reference files.
func ReferenceSales(t testing.TB) (sales []ReferenceSale) {
	t.Helper()
	text, err := os.ReadFile(Shared(t, "cases/sales.json"))
	if err = errors.Join(err, json.Unmarshal(text, &sales)); err != nil || len(sales) == 0 {
		t.Fatalf("read %d sales: %v", len(sales), err)
	}
	return sales
}
