// Command scale fills a database with a year of documents, and holds the real
// binary to its targets for size, speed and memory. It reads /proc, so it needs Linux.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/unavez/unavez/bench/rig"
)

type options struct {
	documents, companies, rounds int
	span                         time.Duration
	engine                       string
	verbose                      bool
}

func main() {
	var o options
	flag.IntVar(&o.documents, "documents", 1_000_000, "how many documents to hold; a million takes about 6 GB of disk")
	flag.IntVar(&o.companies, "companies", 1000, "how many companies share them")
	flag.StringVar(&o.engine, "engine", "sqlite", "sqlite, or postgres for a private cluster")
	flag.IntVar(&o.rounds, "rounds", 3, "how many times each rate of issuing is measured, interleaved with the others")
	flag.DurationVar(&o.span, "span", 4*time.Second, "how long each of those measurements lasts")
	flag.BoolVar(&o.verbose, "v", false, "log the time of every list and page")
	flag.Parse()
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	if o.engine != "sqlite" && o.engine != "postgres" || o.documents < 2*seeds || o.companies < 2 || o.rounds < 1 {
		return fmt.Errorf("give sqlite or postgres, and at least %d documents, 2 companies and 1 round", 2*seeds)
	}
	lab, err := rig.NewLab()
	if err != nil {
		return err
	}
	defer lab.Close()
	s, err := newSite(lab, o)
	if err != nil {
		return err
	}
	defer s.close()
	fmt.Printf("%d documents over %d companies on %s.\n\n| Figure | Measured | Target | |\n|---|--:|--:|---|\n", o.documents, o.companies, o.engine)
	for _, step := range []func() error{s.seed, s.multiply, s.measureRest, s.measureLookups, s.measureLists, s.measurePages, s.measureIssuing} {
		if err := step(); err != nil {
			return errors.Join(err, s.printLog())
		}
	}
	under("Resident memory at its peak", s.peakMB, 150, "MB")
	return nil
}

// under and atLeast print a row of the table.
func under(figure string, got, limit float64, unit string) {
	printRow(figure, got, unit, fmt.Sprintf("under %g", limit), got < limit)
}

func atLeast(figure string, got, floor float64, unit string) {
	printRow(figure, got, unit, fmt.Sprintf("at least %g", floor), got >= floor)
}

func printRow(figure string, got float64, unit, target string, met bool) {
	fmt.Printf("| %s | %.4g %s | %s %s | %s |\n", figure, got, unit, target, unit, map[bool]string{true: "met", false: "MISSED"}[met])
}

func millis(d time.Duration) float64 { return d.Round(10*time.Microsecond).Seconds() * 1000 }
