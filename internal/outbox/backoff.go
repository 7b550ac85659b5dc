package outbox

import (
	"hash/fnv"
	"strconv"
	"time"
)

// Backoff spaces attempts: the wait doubles from Min up to Max.
type Backoff struct{ Min, Max time.Duration }

// Wait returns how long to wait after a row's nth failure, counted from 1. The
// jitter comes from the row's name, so rows spread out and a seeded run repeats.
func (b Backoff) Wait(name string, failures int) time.Duration {
	ceiling := b.Min
	for n := 1; n < failures && ceiling < b.Max; n++ {
		ceiling *= 2
	}
	ceiling = min(ceiling, b.Max)
	hash := fnv.New64a()
	hash.Write([]byte(strconv.Itoa(failures) + name))
	return max(b.Min, ceiling-time.Duration(hash.Sum64()%uint64(ceiling/2+1)))
}

// Poll returns how often a loop must look for work to honour the shortest wait.
func (b Backoff) Poll() time.Duration {
	return min(max(b.Min/2, 10*time.Millisecond), 500*time.Millisecond)
}
