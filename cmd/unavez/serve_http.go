package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/unavez/unavez/internal/api"
	"github.com/unavez/unavez/internal/observe"
	"github.com/unavez/unavez/internal/web"
)

// listen also returns the URL at which this machine reaches the listener.
func (c *serveCommand) listen() (net.Listener, string, error) {
	var secure *tls.Config
	if c.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
		if err != nil {
			return nil, "", fmt.Errorf("reading --tls-cert and --tls-key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure != nil {
		return tls.NewListener(listener, secure), "https://" + address.String(), nil
	}
	return listener, "http://" + address.String(), nil
}

// serveHTTP serves until ctx ends, and then lets the requests under way finish.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      60 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func (n *node) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", api.NotFound)
	mux.Handle("GET /metrics", n.metrics.Handler())
	n.MountHealth(mux)
	if n.flags.Role != workerOnly {
		n.Mount(mux)
		n.mountWeb(mux)
	}
	return &observe.Handler{Mux: mux, Log: n.log, Metrics: n.metrics, WriteError: api.WriteError}
}

func (n *node) mountWeb(mux *http.ServeMux) {
	pages := &web.Server{
		DB: n.DB, Accounts: n.Accounts, Keeper: n.Keeper, Issuing: n.Issuing, Delivery: n.Delivery, Webhooks: n.Webhooks,
		View: n.View, Throttle: n.Throttle, Serving: n.Serving, Now: time.Now,
	}
	pages.Mount(mux)
}
