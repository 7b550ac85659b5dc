package e2e

import (
	"errors"
	"testing"

	"github.com/unavez/unavez/e2e/process"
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
	return installOn(c.t, c.URL())
}
