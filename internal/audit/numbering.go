package audit

import (
	"context"
	"fmt"

	"github.com/unavez/unavez/internal/store"
)

const numbersPerPage = 5000

// checkNumbering reads the counters first. All below a counter committed with it or before it.
func (a *Audit) checkNumbering(ctx context.Context) error {
	every, err := a.DB.Read(ctx).EverySeries()
	if err != nil {
		return err
	}
	for _, series := range every {
		subject := fmt.Sprintf("%s-%s-%s (%s)", series.RUC, series.Type.Code(), series.Name, series.Tenant)
		if err := a.checkSeries(ctx, &series.Series, a.about(subject)); err != nil {
			return err
		}
	}
	return nil
}

func (a *Audit) checkSeries(ctx context.Context, series *store.Series, fail report) error {
	skips, err := a.DB.Read(ctx).SkippedNumbers(series)
	if err != nil {
		return err
	}
	count := tally{series: series.Name, skips: skips, next: 1, fail: fail}
	for after := int64(0); ctx.Err() == nil; {
		page, err := a.DB.Read(ctx).UsedNumbers(series, after, numbersPerPage)
		if err != nil {
			return err
		}
		for _, used := range page {
			count.add(used)
			after = used.Last
		}
		if len(page) < numbersPerPage {
			count.end(series.NextNumber)
			return nil
		}
	}
	return ctx.Err()
}

// tally follows a series' numbers upward. Each must be used or skipped, exactly once.
type tally struct {
	series string
	// skips are those not yet reached.
	skips []store.Run
	next  int64
	fail  report
}

func (t *tally) add(used store.Run) {
	t.skipThrough(used.First)
	if used.Times > 1 {
		t.fail(Repeat, "%d documents are %s-%d", used.Times, t.series, used.First)
	}
	t.take(used)
}

// end checks that nothing is missing just below the counter.
func (t *tally) end(counter int64) {
	t.skipThrough(counter)
	t.take(store.Run{First: counter, Last: counter})
}

func (t *tally) skipThrough(number int64) {
	for ; len(t.skips) > 0 && t.skips[0].First <= number; t.skips = t.skips[1:] {
		t.take(t.skips[0])
	}
}

func (t *tally) take(run store.Run) {
	switch {
	case run.First < t.next:
		t.fail(Repeat, "%s-%d is among numbers that were left to another system", t.series, run.First)
	case run.First == t.next+1:
		t.fail(Gap, "%s-%d is missing", t.series, t.next)
	case run.First > t.next:
		t.fail(Gap, "%[1]s-%[2]d to %[1]s-%[3]d are missing", t.series, t.next, run.First-1)
	}
	t.next = max(t.next, run.Last+1)
}
