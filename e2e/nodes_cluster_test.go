package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/unavez/unavez/e2e/process"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/testenv"
)

// cluster is a PostgreSQL server that belongs to one test, which may stop it.
type cluster struct {
	t                      *testing.T
	programs, folder, port string
	// owner is nil unless the test runs as root, which PostgreSQL refuses.
	owner      *syscall.Credential
	postmaster *exec.Cmd
	log        journal
}

// The signals that stop PostgreSQL. After the second it recovers from its log.
const (
	fastShutdown      = syscall.SIGINT
	immediateShutdown = syscall.SIGQUIT
)

func startCluster(t *testing.T) *cluster {
	t.Helper()
	c := &cluster{t: t, programs: testenv.PostgresPrograms(t), port: steadyPort(t)}
	var err error
	// Another user could not enter t.TempDir.
	c.folder, err = os.MkdirTemp("", "unavez-postgres-")
	c.must(err)
	t.Cleanup(func() { c.must(os.RemoveAll(c.folder)) })
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		c.must(err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		c.must(os.Chown(c.folder, uid, gid))
	}
	initdb := c.command(filepath.Join(c.programs, "initdb"), "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	t.Cleanup(func() { c.stop(immediateShutdown) })
	c.start()
	return c
}

// steadyPort returns a free port below those that the system hands out, so that nothing takes it during a restart.
func steadyPort(t *testing.T) string {
	for range 20 {
		port := strconv.Itoa(20000 + rand.IntN(10000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			listener.Close()
			return port
		}
	}
	t.Fatal("found no free port")
	return ""
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.SysProcAttr = c.folder, &syscall.SysProcAttr{Credential: c.owner}
	return command
}

func (c *cluster) url() string {
	return "postgres://postgres@127.0.0.1:" + c.port + "/postgres?sslmode=disable"
}

func (c *cluster) install() *install {
	return &install{t: c.t, folder: c.t.TempDir(), databaseURL: c.url(), masterKey: secret.NewMasterKey().Encode()}
}

// start turns fsync off, which changes nothing while the machine itself stays up.
func (c *cluster) start() {
	c.t.Helper()
	c.postmaster = c.command(filepath.Join(c.programs, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", c.port, "-k", "", "-F", "-B", "32MB")
	c.postmaster.Stderr = &c.log
	process.EndWithParent(c.postmaster)
	c.must(c.postmaster.Start())
	c.awaitReady()
}

func (c *cluster) awaitReady() {
	c.t.Helper()
	eventually(c.t, "PostgreSQL to start", func() bool {
		_, err := column[int](c.url(), `SELECT 1`)
		return err == nil
	})
}

func (c *cluster) stop(mode syscall.Signal) {
	if c.postmaster != nil {
		_ = c.postmaster.Process.Signal(mode) // it may have failed to start
		_ = c.postmaster.Wait()
		c.postmaster = nil
	}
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

// column returns the first column of a query's rows.
func column[T any](databaseURL, query string) ([]T, error) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, query) // the rows carry the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", query, err)
	}
	return values, nil
}
