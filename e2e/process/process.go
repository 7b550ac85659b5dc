// Package process builds and runs the real binary, for the tests and the benchmark.
package process

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"time"
)

const startTimeout = time.Minute

// Build compiles unavez to a path. It uses cgo only if a flag, such as -race or -tags=openssl, is given.
func Build(path string, flags ...string) error {
	build := exec.Command("go", append(append([]string{"build", "-o", path}, flags...), "github.com/unavez/unavez/cmd/unavez")...)
	if len(flags) == 0 {
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building unavez: %w\n%s", err, output)
	}
	return nil
}

// Process is a running server or simulator.
type Process struct {
	*os.Process
	// URL is where it listens.
	URL string
	// Printed is its standard output up to the moment it was ready.
	Printed string

	exited chan struct{}
	exit   error
}

var ready = regexp.MustCompile(`(?s)is listening.*?(https?://[0-9.:]+)\D`)

// Start runs a command that listens, and returns once it says where. Its standard error goes to log.
func Start(command *exec.Cmd, log io.Writer) (*Process, error) {
	output := &announcement{made: make(chan []string, 1)}
	command.Stdout, command.Stderr = output, log
	endWithParent(command)
	p, err := launch(command)
	if err != nil {
		return nil, err
	}
	select {
	case words := <-output.made:
		p.URL, p.Printed = words[0], words[1]
		return p, nil
	case <-p.exited:
		return nil, fmt.Errorf("the process ended before it listened: %w", p.exit)
	case <-time.After(startTimeout):
		p.Crash()
		return nil, errors.New("the process never listened")
	}
}

func launch(command *exec.Cmd) (*Process, error) {
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{Process: command.Process, exited: make(chan struct{})}
	go func() {
		p.exit = command.Wait()
		close(p.exited)
	}()
	return p, nil
}

// Stop ends the process gracefully, and returns an error unless it exits with 0.
func (p *Process) Stop() error {
	_ = p.Signal(syscall.SIGTERM) // it may have ended already
	<-p.exited
	return p.exit
}

// Crash kills the process without warning.
func (p *Process) Crash() {
	_ = p.Kill() // it may have ended already
	<-p.exited
}

// Ended reports whether the process has exited.
func (p *Process) Ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// announcement watches standard output for the address.
type announcement struct {
	text bytes.Buffer
	once sync.Once
	made chan []string
}

func (a *announcement) Write(chunk []byte) (int, error) {
	a.text.Write(chunk)
	if match := ready.FindSubmatch(a.text.Bytes()); match != nil {
		a.once.Do(func() { a.made <- []string{string(match[1]), a.text.String()} })
	}
	return len(chunk), nil
}
