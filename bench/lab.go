package main

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/unavez/unavez/e2e/process"
)

// errUnavailable marks a work that this machine lacks the tools for.
var errUnavailable = errors.New("not measured")

// lab holds what the measurements share.
type lab struct {
	folder string
	span   time.Duration
	key    *rsa.PrivateKey
	// binaries are built on first use, by their build flag.
	binaries map[string]string
}

func newLab(span time.Duration) (*lab, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	// Not the temporary folder, which may be in memory and make every sync free.
	folder, err := os.MkdirTemp(".", ".bench-")
	if err != nil {
		return nil, err
	}
	folder, err = filepath.Abs(folder)
	return &lab{folder: folder, span: span, key: key, binaries: map[string]string{}}, err
}

func (l *lab) close() { os.RemoveAll(l.folder) }

func (l *lab) binary(buildFlag string) (string, error) {
	if path, built := l.binaries[buildFlag]; built {
		return path, nil
	}
	path := filepath.Join(l.folder, "unavez"+buildFlag)
	if buildFlag == "" {
		if err := process.Build(path); err != nil {
			return "", err
		}
	} else if err := process.Build(path, buildFlag); err != nil {
		return "", errors.Join(errUnavailable, err)
	}
	l.binaries[buildFlag] = path
	return path, nil
}

// sample is one measurement of a work.
type sample struct {
	timing
	// r is the mean of R just before and just after.
	r float64
}

// measure runs a work on a server of its own. The sample is empty if the work is unavailable.
func (l *lab) measure(w work) (sample, error) {
	s, err := l.start(w.setup)
	if errors.Is(err, errUnavailable) {
		return sample{}, nil
	}
	if err != nil {
		return sample{}, err
	}
	defer s.close()
	timedPart, err := w.prepare(s)
	if err != nil {
		return sample{}, err
	}
	before, errBefore := signaturesPerSecond(l.key)
	timed, err := timedPart()
	after, errAfter := signaturesPerSecond(l.key)
	return sample{timed, (before + after) / 2}, errors.Join(errBefore, err, errAfter)
}
