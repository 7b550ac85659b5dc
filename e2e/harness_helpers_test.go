package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/testenv"
)

// eventually waits for something that only polling can see.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited a minute for %s", what)
		}
	}
}

// sure returns a call's value, and ends the test on its error.
func sure[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// surely is sure for fixtures, which fail only if the test itself is wrong.
func surely[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func outputOf(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", command.Args, err, stdout, &stderr)
	}
	return string(stdout)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func manualPage(name string) string {
	return string(surely(os.ReadFile(filepath.Join(testenv.Root(), "docs", name))))
}

func readText(t *testing.T, path string) string {
	t.Helper()
	return string(sure(os.ReadFile(path))(t))
}

func (in *install) readFile(path string) []byte {
	in.t.Helper()
	return sure(os.ReadFile(path))(in.t)
}
