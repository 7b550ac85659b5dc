package together

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/unavez/unavez/internal/fault"
)

func TestLineServesTogetherWhatArrivedMeanwhile(t *testing.T) {
	var line Line[int]
	taken, resume := make(chan []int), make(chan []int)
	serve := func() {
		taken <- line.Take(len(line.Waiting()))
		line.PutBack(<-resume)
	}
	line.Join(1, serve)
	got := [][]int{<-taken}
	line.Join(2, serve)
	line.Join(3, serve)
	resume <- []int{1}
	got = append(got, <-taken)
	resume <- nil
	line.Join(4, serve)
	got = append(got, <-taken)
	resume <- nil
	if diff := cmp.Diff([][]int{{1}, {1, 2, 3}, {4}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCommitFailsOnlyTheItemThatBreaksIt(t *testing.T) {
	for _, c := range []struct {
		err    error
		failed []int
	}{
		{errors.New("a bug"), []int{2}},
		{fault.New(fault.DatabaseUnavailable, "The database is away."), []int{1, 2, 3}},
	} {
		var answered, failed []int
		Commit([]int{1, 2, 3}, func(items []int) error {
			if slices.Contains(items, 2) {
				return c.err
			}
			return nil
		}, func(item int, err error) {
			if answered = append(answered, item); err != nil {
				failed = append(failed, item)
			}
		})
		if !slices.Equal(answered, []int{1, 2, 3}) || !slices.Equal(failed, c.failed) {
			t.Errorf("after %v, %v were answered and %v failed, want %v to fail", c.err, answered, failed, c.failed)
		}
	}
}
