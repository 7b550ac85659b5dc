// Package e2e tests the real binary from outside, as its users meet it.
package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/e2e/process"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/testenv"
)

var raceBinary = flag.Bool("race-binary", false, "build the server under test with the race detector")

// binary is the path of the unavez under test.
var binary string

func TestMain(m *testing.M) {
	flag.Parse()
	folder, err := os.MkdirTemp("", "unavez-e2e-")
	if err == nil {
		defer os.RemoveAll(folder)
		binary = filepath.Join(folder, "unavez")
		if *raceBinary {
			err = process.Build(binary, "-race")
		} else {
			err = process.Build(binary)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

// install is one database and the folder that its commands run in.
type install struct {
	t      *testing.T
	folder string
	// databaseURL and masterKey are empty on SQLite, whose data is in data().
	databaseURL, masterKey string
}

// newInstall returns an empty SQLite installation.
func newInstall(t *testing.T) *install { return &install{t: t, folder: t.TempDir()} }

// newPostgresInstall returns an empty PostgreSQL installation.
func newPostgresInstall(t *testing.T) *install {
	return installOn(t, testenv.Postgres(t))
}

func installOn(t *testing.T, databaseURL string) *install {
	return &install{t: t, folder: t.TempDir(), databaseURL: databaseURL, masterKey: secret.NewMasterKey().Encode()}
}

func onBothEngines(t *testing.T, test func(t *testing.T, in *install)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newInstall(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, newPostgresInstall(t)) })
}

func (in *install) data() string { return filepath.Join(in.folder, "unavez-data") }

// command prepares a run of the binary that sees this installation and none of the developer's settings.
func (in *install) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Dir = in.folder
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "UNAVEZ_") })
	command.Env = append(command.Env, "GORACE=halt_on_error=1 atexit_sleep_ms=0")
	if in.databaseURL != "" {
		command.Env = append(command.Env, "UNAVEZ_DATABASE="+in.databaseURL, "UNAVEZ_MASTER_KEY="+in.masterKey)
	}
	return command
}

// try runs a command to its end.
func (in *install) try(args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	command := in.command(args...)
	command.Stdout, command.Stderr = &out, &errOut
	err = command.Run()
	return out.String(), errOut.String(), err
}

// run runs a command that must succeed, and returns its standard output.
func (in *install) run(args ...string) string {
	in.t.Helper()
	stdout, stderr, err := in.try(args...)
	if err != nil {
		in.t.Fatalf("unavez %v: %v\n%s", args, err, stderr)
	}
	return stdout
}

// fails runs a command that must fail with words that contain want.
func (in *install) fails(want string, args ...string) {
	in.t.Helper()
	if stdout, stderr, err := in.try(args...); err == nil || !strings.Contains(stdout+stderr, want) {
		in.t.Fatalf("unavez %v gave %v and not %q:\n%s%s", args, err, want, stdout, stderr)
	}
}

// createKey makes an API key: a test key of the default account, unless flags say otherwise.
func (in *install) createKey(flags ...string) string {
	in.t.Helper()
	return strings.TrimSpace(in.run(append([]string{"keys", "create", "--env", "test"}, flags...)...))
}

func (in *install) keyFile() string { return filepath.Join(in.data(), "master.key") }

// cloneFolder copies a stopped SQLite installation.
func (in *install) cloneFolder(t *testing.T) *install {
	t.Helper()
	clone := newInstall(t)
	if err := os.CopyFS(clone.data(), os.DirFS(in.data())); err != nil {
		t.Fatal(err)
	}
	return clone
}

func (in *install) isSound() {
	in.t.Helper()
	if stdout, stderr, err := in.try("verify"); err != nil {
		in.t.Fatalf("verify: %v\n%s%s", err, stdout, stderr)
	}
}

func (in *install) mustDo(err error) {
	in.t.Helper()
	if err != nil {
		in.t.Fatal(err)
	}
}
