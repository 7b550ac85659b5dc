package main

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"time"

	"github.com/unavez/unavez/bench/rig"
)

// lab holds what the measurements share.
type lab struct {
	*rig.Lab
	span time.Duration
	key  *rsa.PrivateKey
}

func newLab(span time.Duration) (*lab, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	shared, err := rig.NewLab()
	return &lab{Lab: shared, span: span, key: key}, err
}

// server is a running installation, and how long a load on it lasts.
type server struct {
	*rig.Server
	span time.Duration
}

// sample is one measurement of a work.
type sample struct {
	rig.Timing
	// r is the mean of R just before and just after.
	r float64
}

// measure runs a work on a server of its own. The sample is empty if the work is unavailable.
func (l *lab) measure(w work) (sample, error) {
	s, err := l.Start(w.setup)
	if errors.Is(err, rig.ErrUnavailable) {
		return sample{}, nil
	}
	if err != nil {
		return sample{}, err
	}
	defer s.Close()
	timedPart, err := w.prepare(&server{s, l.span})
	if err != nil {
		return sample{}, err
	}
	before, errBefore := rig.SignaturesPerSecond(l.key)
	timed, err := timedPart()
	after, errAfter := rig.SignaturesPerSecond(l.key)
	return sample{timed, (before + after) / 2}, errors.Join(errBefore, err, errAfter)
}
