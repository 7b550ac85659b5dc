package e2e

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/unavez/unavez/internal/view"
)

// seriesStep is what a client learned of a series, whose state is the last number that it gave.
type seriesStep func(last int64) (legal bool, next int64)

func tookNumber(number int64) seriesStep {
	return func(last int64) (bool, int64) { return number == last+1, number }
}

func replayedNumber(number int64) seriesStep {
	return func(last int64) (bool, int64) { return number <= last, last }
}

func sawNextNumber(number int64) seriesStep {
	return func(last int64) (bool, int64) { return number == last+1, last }
}

var seriesModel = porcupine.Model{
	Init: func() any { return int64(0) },
	Step: func(last, step, _ any) (bool, any) { return step.(seriesStep)(last.(int64)) },
}

// history returns, for each series, what the clients saw of it and between which moments.
func (t *tills) history() map[string][]porcupine.Operation {
	bySeries, origin := map[string][]porcupine.Operation{}, time.Now()
	add := func(companyID, series string, step seriesStep, from, to time.Time) {
		name := companyID + " " + series
		bySeries[name] = append(bySeries[name], porcupine.Operation{Input: step, Call: int64(from.Sub(origin)), Return: int64(to.Sub(origin))})
	}
	for _, order := range t.orders {
		answers := order.acknowledged()
		if order.cancels() || len(answers) == 0 {
			continue
		}
		onlyReplays := !slices.ContainsFunc(answers, func(e exchange) bool { return !e.replayed() })
		for i, answer := range answers {
			d, step := decode[view.Document](answer.reply), tookNumber
			if answer.replayed() {
				step = replayedNumber
			}
			add(d.CompanyID, d.Series, step(d.Number), answer.sent, answer.answered)
			if onlyReplays && i == 0 {
				// One of the requests whose answer was lost took the number, before the first replay.
				add(d.CompanyID, d.Series, tookNumber(d.Number), order.begun, answer.answered)
				t.seen.add(learnedByReplay)
			}
		}
	}
	for _, reading := range t.readings {
		for _, series := range reading.series {
			add(series.CompanyID, series.Name, sawNextNumber(series.NextNumber), reading.sent, reading.answered)
		}
	}
	return bySeries
}

// checkHistory fails the test unless each series behaved as one counter on one machine that never fails.
func checkHistory(t *testing.T, bySeries map[string][]porcupine.Operation) {
	for _, series := range slices.Sorted(maps.Keys(bySeries)) {
		if result := porcupine.CheckOperationsTimeout(seriesModel, bySeries[series], time.Minute); result != porcupine.Ok {
			t.Errorf("porcupine finds the %d operations on %s %s", len(bySeries[series]), series, result)
		}
	}
}
