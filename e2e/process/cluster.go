package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNoPostgres says that PostgreSQL's server programs are not installed.
var ErrNoPostgres = errors.New("initdb is neither on the PATH nor in /usr/lib/postgresql")

// The signals that stop PostgreSQL. After the second it recovers from its log.
const (
	FastShutdown      = syscall.SIGINT
	ImmediateShutdown = syscall.SIGQUIT
)

// Cluster is a throwaway PostgreSQL server on loopback, which its owner may stop and start.
type Cluster struct {
	programs, folder, port string
	flags                  []string
	log                    io.Writer
	postmaster             *Process
}

// StartCluster creates a cluster and starts postgres with any further flags. Remove must follow.
func StartCluster(log io.Writer, flags ...string) (c *Cluster, err error) {
	c = &Cluster{flags: flags, log: log}
	if c.programs, err = postgresPrograms(); err != nil {
		return nil, err
	}
	if c.port, err = steadyPort(); err != nil {
		return nil, err
	}
	if c.folder, err = os.MkdirTemp("", "unavez-postgres-"); err != nil {
		return nil, err
	}
	initdb := c.Command(filepath.Join(c.programs, "initdb"), "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("initdb: %w\n%s", err, output), c.Remove())
	}
	if err := c.Start(); err != nil {
		return nil, errors.Join(err, c.Remove())
	}
	return c, nil
}

func postgresPrograms() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb), nil
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off the PATH
	if len(found) == 0 {
		return "", ErrNoPostgres
	}
	return filepath.Dir(found[len(found)-1]), nil
}

// steadyPort returns a free port below those that the system hands out, so that nothing takes it during a restart.
func steadyPort() (string, error) {
	for range 20 {
		port := strconv.Itoa(20000 + rand.IntN(10000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", errors.New("found no free port for PostgreSQL")
}

// Command prepares a program to run as the cluster's user, who is never root: PostgreSQL refuses that.
func (c *Cluster) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = c.folder
	endWithParent(command)
	dropRoot(command)
	return command
}

// URL names the cluster's one database.
func (c *Cluster) URL() string {
	return "postgres://postgres@127.0.0.1:" + c.port + "/postgres?sslmode=disable"
}

// Start returns once a stopped cluster takes connections again.
func (c *Cluster) Start() (err error) {
	postgres := c.Command(filepath.Join(c.programs, "postgres"), append([]string{"-D", "data", "-h", "127.0.0.1", "-p", c.port, "-k", ""}, c.flags...)...)
	postgres.Stderr = c.log
	if c.postmaster, err = launch(postgres); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	for ; ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(ctx, c.URL())
		if err == nil {
			return conn.Close(ctx)
		}
		if ctx.Err() != nil || c.postmaster.Ended() {
			return fmt.Errorf("PostgreSQL did not start: %w", err)
		}
	}
}

// Stop returns once the server has ended.
func (c *Cluster) Stop(mode syscall.Signal) {
	if c.postmaster != nil {
		_ = c.postmaster.Signal(mode) // it may have ended already
		<-c.postmaster.exited
	}
}

// Remove stops the server and deletes its files.
func (c *Cluster) Remove() error {
	c.Stop(ImmediateShutdown)
	return os.RemoveAll(c.folder)
}
