package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/unavez/unavez/e2e/process"
	"github.com/unavez/unavez/internal/simulator"
	"github.com/unavez/unavez/internal/store"
)

// server is a running node or simulator. It is killed when the test ends.
type server struct {
	*process.Process
	*install
	logPath string
}

// serve starts a node on a free port, quick to retry and with no rate limit, unless
// flags say otherwise. Its live URLs lead nowhere, so that no test can reach SUNAT.
func (in *install) serve(flags ...string) *server {
	in.t.Helper()
	return in.start(in.serveCommand(flags...))
}

func (in *install) serveCommand(flags ...string) *exec.Cmd {
	const nowhere = "http://127.0.0.1:1/"
	command := in.command(append([]string{"serve", "--listen", "127.0.0.1:0", "--rate-limit", "0", "--retry-min", "20ms", "--retry-max", "200ms"}, flags...)...)
	for _, service := range []string{"URL", "CONSULT_URL", "TOKEN_URL", "VALIDITY_URL"} {
		command.Env = append(command.Env, "UNAVEZ_SUNAT_LIVE_"+service+"="+nowhere)
	}
	return command
}

// simulate starts the stand-alone simulator on a free port.
func (in *install) simulate(flags ...string) *server {
	in.t.Helper()
	return in.start(in.command(append([]string{"simulator", "--listen", "127.0.0.1:0"}, flags...)...))
}

// sunatFlags send an environment's documents to the stand-alone simulator at an origin.
func sunatFlags(environment store.Environment, origin string) []string {
	prefix, urls := "--sunat-"+string(environment), simulator.URLsAt(origin)
	return []string{prefix + "-url", urls.Bill, prefix + "-consult-url", urls.Consult,
		prefix + "-token-url", urls.Token, prefix + "-validity-url", urls.Validity}
}

func (in *install) start(command *exec.Cmd) *server {
	in.t.Helper()
	s, err := in.tryStart(command)
	if err != nil {
		in.t.Fatal(err)
	}
	return s
}

// tryStart is safe in any goroutine.
func (in *install) tryStart(command *exec.Cmd) (*server, error) {
	log, err := os.CreateTemp(in.folder, "*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s := &server{install: in, logPath: log.Name()}
	if s.Process, err = process.Start(command, log); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, s.log())
	}
	in.t.Cleanup(func() {
		s.Crash()
		if log := s.log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			in.t.Errorf("the server raced or panicked:\n%s", withoutRoutine(log))
		} else if in.t.Failed() {
			in.t.Logf("the server's log:\n%s", cmp.Or(withoutRoutine(log), "nothing unusual"))
		}
	})
	return s, nil
}

// log returns what the process has written to standard error.
func (s *server) log() string {
	s.t.Helper()
	text, err := os.ReadFile(s.logPath)
	if err != nil {
		s.t.Error(err)
	}
	return string(text)
}

func withoutRoutine(log string) string {
	const maxLines = 80
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(log)), func(line string) bool { return strings.Contains(line, `"level":"INFO"`) })
	return strings.Join(lines[:min(len(lines), maxLines)], "")
}
