// Command bench drives the real binary over HTTP and reports each rate as a
// ratio to R, the RSA-2048 signatures a second that crypto/rsa makes on all cores.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"
)

type options struct {
	rounds int
	span   time.Duration
	only   *regexp.Regexp
}

func main() {
	var o options
	flag.IntVar(&o.rounds, "rounds", 3, "how many times each work is measured, interleaved with the others")
	flag.DurationVar(&o.span, "span", 2*time.Second, "how long each measurement lasts")
	only := flag.String("only", "", "measure only the works whose name matches this regular expression")
	flag.Parse()
	var err error
	if o.only, err = regexp.Compile(*only); err == nil {
		err = run(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	lab, err := newLab(o.span)
	if err != nil {
		return err
	}
	defer lab.Close()
	chosen := slices.DeleteFunc(works(), func(w work) bool { return !o.only.MatchString(w.name) })
	samples := make([][]sample, len(chosen))
	for round := range o.rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, o.rounds)
		for i, w := range chosen {
			measured, err := lab.measure(w)
			if err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
			samples[i] = append(samples[i], measured)
		}
	}
	printTable(chosen, samples)
	return nil
}
