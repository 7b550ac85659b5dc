package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

func printTable(chosen []work, samples [][]sample) {
	measured := slices.DeleteFunc(slices.Concat(samples...), func(s sample) bool { return s.Count == 0 })
	r := median(measured, func(s sample) float64 { return s.r })
	cores := runtime.GOMAXPROCS(0)
	fmt.Printf("R = %.0f signatures a second on %d cores; one takes %.2f ms.\n\n", r, cores, float64(cores)*1000/r)
	fmt.Println("| Work | Per second | Ratio to R | p50 ms | p99 ms | Target |")
	fmt.Println("|---|--:|--:|--:|--:|---|")
	for i, w := range chosen {
		if samples[i][0].Count == 0 {
			fmt.Printf("| %s | not measured: this machine lacks what it needs | | | | |\n", w.name)
			continue
		}
		got := figures{
			rate:  median(samples[i], sample.Rate),
			ratio: median(samples[i], func(s sample) float64 { return s.Rate() / s.r }),
			p50:   median(samples[i], func(s sample) time.Duration { return s.Percentile(0.5) }),
			p99:   median(samples[i], func(s sample) time.Duration { return s.Percentile(0.99) }),
			p50InSignatures: median(samples[i], func(s sample) float64 {
				return s.Percentile(0.5).Seconds() * s.r / float64(cores)
			}),
		}
		fmt.Printf("| %s | %.0f | %.3f | %s | %s | %s |\n", w.name, got.rate, got.ratio, inMillis(got.p50), inMillis(got.p99), w.target.judge(got))
	}
}

// figures are the medians of a work's rounds.
type figures struct {
	rate, ratio     float64
	p50, p99        time.Duration
	p50InSignatures float64
}

// target is at most one thing that a work should reach.
type target struct {
	ratio, rate, p50InSignatures float64
}

func (t target) judge(got figures) string {
	verdict := map[bool]string{true: "met", false: "MISSED"}
	switch {
	case t.ratio > 0:
		return fmt.Sprintf("%g R: %s", t.ratio, verdict[got.ratio >= t.ratio])
	case t.rate > 0:
		return fmt.Sprintf("%.0f a second: %s", t.rate, verdict[got.rate >= t.rate])
	case t.p50InSignatures > 0:
		return fmt.Sprintf("p50 under %g signatures: %s (%.1f)", t.p50InSignatures, verdict[got.p50InSignatures < t.p50InSignatures], got.p50InSignatures)
	default:
		return ""
	}
}

func median[T float64 | time.Duration](samples []sample, figure func(sample) T) T {
	if len(samples) == 0 {
		return 0
	}
	values := make([]T, len(samples))
	for i, s := range samples {
		values[i] = figure(s)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func inMillis(latency time.Duration) string {
	if latency == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", latency.Seconds()*1000)
}
