package e2e

import (
	"strings"
	"sync"
	"testing"
)

// journal is a log kept in memory, where a full disk cannot cut it short.
type journal struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (j *journal) Write(chunk []byte) (int, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.text.Write(chunk)
}

func (j *journal) String() string {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.text.String()
}

// awaitMore runs cause, which may be run again, until the log has said some words once more.
func (j *journal) awaitMore(t *testing.T, words string, cause func()) {
	t.Helper()
	start := len(j.String())
	eventually(t, "a log to say "+words, func() bool {
		cause()
		return strings.Contains(j.String()[start:], words)
	})
}
