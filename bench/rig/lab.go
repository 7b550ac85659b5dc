// Package rig runs the real binary and puts load on it, for the benchmarks.
package rig

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/unavez/unavez/e2e/process"
)

// ErrUnavailable marks a setup that this machine lacks the tools for.
var ErrUnavailable = errors.New("not measured")

// Lab holds the binaries and the data of the servers that it starts.
type Lab struct {
	folder string
	// binaries are built on first use, by their build flag.
	binaries map[string]string
}

// NewLab makes a folder inside the current one, which Close deletes.
func NewLab() (*Lab, error) {
	// Not the temporary folder, which may be in memory and make every sync free.
	folder, err := os.MkdirTemp(".", ".bench-")
	if err != nil {
		return nil, err
	}
	folder, err = filepath.Abs(folder)
	return &Lab{folder: folder, binaries: map[string]string{}}, err
}

// Close deletes everything that the lab made.
func (l *Lab) Close() { os.RemoveAll(l.folder) }

func (l *Lab) binary(buildFlag string) (string, error) {
	if path, built := l.binaries[buildFlag]; built {
		return path, nil
	}
	path := filepath.Join(l.folder, "unavez"+buildFlag)
	if buildFlag == "" {
		if err := process.Build(path); err != nil {
			return "", err
		}
	} else if err := process.Build(path, buildFlag); err != nil {
		return "", errors.Join(ErrUnavailable, err)
	}
	l.binaries[buildFlag] = path
	return path, nil
}
