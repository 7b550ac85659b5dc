package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"os"
	"runtime"
	"sync"
	"time"
)

// stopGrace is how long requests and calls under way get to finish at shutdown.
const stopGrace = 10 * time.Second

// heapFloor is allocated and never touched. With a live heap of a few megabytes,
// the collector would otherwise run after every few documents.
const heapFloor = 24 << 20

// spareThreads keep requests moving. A signature does not yield, so with one thread
// to a core, a request that is ready would wait for a whole batch.
const spareThreads = 1

type role string

const (
	apiOnly    role = "api"
	workerOnly role = "worker"
)

type serveCommand struct {
	Listen string `default:"127.0.0.1:8080" help:"Address to serve on."`
	storageFlags
	Role           role           `default:"all" enum:"all,api,worker" help:"api sends nothing to SUNAT or webhooks; worker serves only health and metrics."`
	PublicURL      origin         `placeholder:"URL" help:"Where buyers and staff reach this server, for links. By default, the address that it listens on."`
	TLSCert        string         `and:"tls" type:"existingfile" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey         string         `and:"tls" type:"existingfile" placeholder:"FILE" help:"The private key of --tls-cert."`
	IdempotencyTTL time.Duration  `default:"24h" help:"How long the answer to an Idempotency-Key is kept."`
	RateLimit      int            `default:"500" help:"Requests a second for each account and environment, on this node; 0 is off."`
	RetryMin       time.Duration  `default:"1s" help:"First wait before a new attempt, poll or probe."`
	RetryMax       time.Duration  `default:"15m" help:"Longest wait before a new attempt, poll or probe."`
	AllowPrivate   []netip.Prefix `placeholder:"CIDR" help:"Networks that webhook and OSE URLs may reach, over plain HTTP too."`
	Rates          string         `type:"existingfile" placeholder:"FILE" help:"JSON file of tax rates that add to or override the built-in ones."`
	LogLevel       slog.Level     `default:"info" help:"debug, info, warn or error. Logs are JSON on standard error."`

	Sunat sunatFlags `embed:"" group:"SUNAT"`
	Mail  mailFlags  `embed:"" group:"Mail"`
}

func (c *serveCommand) Validate() error {
	switch {
	case c.IdempotencyTTL <= 0 || c.RetryMin <= 0 || c.RetryMax <= 0:
		return errors.New("--idempotency-ttl, --retry-min and --retry-max must be above zero")
	case c.RateLimit < 0:
		return errors.New("--rate-limit must be 0 or more")
	}
	c.RetryMin = min(c.RetryMin, c.RetryMax)
	return c.Sunat.check()
}

func (c *serveCommand) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
	defer runtime.KeepAlive(make([]byte, heapFloor))
	// Listen first: a port in use must not cost the first run its only showing of the key.
	listener, localURL, err := c.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	db, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	c.PublicURL = cmp.Or(c.PublicURL, origin(localURL))
	log := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
	n, err := newNode(ctx, c, db, log)
	if err != nil {
		return err
	}
	if err := n.welcome(ctx, localURL); err != nil {
		return err
	}

	var duties sync.WaitGroup
	for _, duty := range n.duties {
		duties.Go(func() { duty(ctx) })
	}
	err = serveHTTP(ctx, listener, n.handler(), log)
	stop()
	duties.Wait()
	return err
}
