package api

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/budget"
	"github.com/unavez/unavez/internal/fault"
)

func TestLongRefusalIsCutOnlyWhenItsBudgetIsSpent(t *testing.T) {
	s := &Server{longRefusals: budget.New(longRefusalBudget)}
	answer := func() string {
		var problems fault.Problems
		for range 4000 {
			problems.Add("/lines", fault.Invalid, "%0100d", 0)
		}
		recorder := httptest.NewRecorder()
		s.refuse(&call{Request: httptest.NewRequest("POST", "/", nil), response: recorder}, fault.From(problems.Err()))
		return recorder.Body.String()
	}
	if listed := strings.Count(answer(), `"/lines"`); listed != 4000 || !s.longRefusals.TakeNow(longRefusalBudget) {
		t.Fatalf("%d problems are listed, or their room was not given back", listed)
	}
	if cut := answer(); len(cut) > shortRefusal+500 || !strings.Contains(cut, "At least 4000 values") || !strings.Contains(cut, `"/lines"`) {
		t.Errorf("got %d bytes: %.300s", len(cut), cut)
	}
}
