package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/api"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/issuing"
	"github.com/unavez/unavez/internal/metrics"
	"github.com/unavez/unavez/internal/netguard"
	"github.com/unavez/unavez/internal/outbox"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// node is one running server, with every service wired together.
type node struct {
	*api.Server
	flags   *serveCommand
	keyring *secret.Keyring
	guard   netguard.Guard
	backoff outbox.Backoff
	metrics *metrics.Metrics
	log     *slog.Logger
	// duties run in the background until their context ends.
	duties []func(context.Context)
}

func newNode(serving context.Context, flags *serveCommand, db *store.DB, log *slog.Logger) (*node, error) {
	keyring, err := flags.keyring(db)
	if err != nil {
		return nil, err
	}
	rates, err := readRates(flags.Rates)
	if err != nil {
		return nil, err
	}
	guard := netguard.Guard{Allowed: flags.AllowPrivate}
	accounts := &account.Service{DB: db, Keyring: keyring, Guard: guard, Now: time.Now}
	renderer := view.Renderer{Keyring: keyring, PublicURL: string(flags.PublicURL)}
	n := &node{
		Server: &api.Server{
			DB: db, Accounts: accounts, View: renderer, RateLimit: flags.RateLimit, Serving: serving, Version: version(),
			Keeper:  &idempotency.Keeper{DB: db, Keyring: keyring, TTL: flags.IdempotencyTTL, Now: time.Now},
			Issuing: &issuing.Service{DB: db, Accounts: accounts, View: renderer, Rates: rates, Now: time.Now, Cores: runtime.GOMAXPROCS(0) - spareThreads},
		},
		flags: flags, keyring: keyring, guard: guard, log: log, metrics: metrics.New(),
		backoff: outbox.Backoff{Min: flags.RetryMin, Max: flags.RetryMax},
	}
	n.every(min(flags.IdempotencyTTL, time.Minute), "purge of expired keys", n.Keeper.Purge)
	n.every(time.Minute, "certificate warnings", accounts.WarnOfExpiry)
	n.addDelivery()
	return n, errors.Join(n.addNotifications(), n.addGauges())
}

func readRates(path string) (*receipt.Rates, error) {
	if path == "" {
		return receipt.DefaultRates(), nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rates, err := receipt.ParseRates(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rates, nil
}

// every adds a chore that sends nothing anywhere, and so runs in every role.
func (n *node) every(interval time.Duration, name string, chore outbox.Job) {
	n.duties = append(n.duties, func(ctx context.Context) { outbox.Every(ctx, interval, n.log, name, chore) })
}

// work adds a queue's loop, woken by a topic, unless this node serves only the API.
func (n *node) work(loop outbox.Loop, topic store.Topic) {
	if n.flags.Role == apiOnly {
		return
	}
	n.duties = append(n.duties, func(ctx context.Context) {
		wake, stop := n.DB.Watch(topic)
		defer stop()
		loop.Wake, loop.Poll, loop.Grace, loop.Log = wake, n.backoff.Poll(), stopGrace, n.log
		loop.Run(ctx)
	})
}

func (n *node) addGauges() error {
	return n.metrics.AddGauges(func(environment store.Environment) (store.Gauges, error) {
		return n.DB.Read(context.Background()).Gauges(environment)
	}, time.Now)
}
