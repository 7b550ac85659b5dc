package e2e

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/unavez/unavez/e2e/process"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/testenv"
)

// cluster is a PostgreSQL server that belongs to one test, which may stop it.
type cluster struct {
	*process.Cluster
	t   *testing.T
	log journal
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{t: t}
	var err error
	// -F turns fsync off, which changes nothing while the machine itself stays up.
	if c.Cluster, err = process.StartCluster(&c.log, "-F", "-B", "32MB"); errors.Is(err, process.ErrNoPostgres) {
		testenv.Lacks(t, "PostgreSQL's initdb")
	}
	c.must(err)
	t.Cleanup(func() { c.must(c.Remove()) })
	return c
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatalf("%v\n%.4000s", err, &c.log)
	}
}

func (c *cluster) install() *install {
	return &install{t: c.t, folder: c.t.TempDir(), databaseURL: c.URL(), masterKey: secret.NewMasterKey().Encode()}
}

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
