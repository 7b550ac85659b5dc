// Package testenv gives tests what plain Go lacks: SUNAT's reference files,
// outside programs and PostgreSQL. Without them a test skips, except in CI.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns the repository's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared returns a path within the reference files, which lie beside the
// repository because SUNAT gives no licence to copy them.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		Lacks(t, "the reference file "+path)
	}
	return full
}

// Program returns the path of an outside program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacks(t, name)
	}
	return path
}

// Lacks skips a test for want of something, or fails it in CI.
func Lacks(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI lacks %s", what)
	}
	t.Skipf("needs %s", what)
}
