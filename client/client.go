// Package client calls an unavez server from Go.
//
// Each change gets one Idempotency-Key, and is sent again byte for byte until
// the server answers, so a lost reply never makes a second receipt. It works
// with an API key of either dialect.
package client

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Client talks to one server with one API key. Set its fields before the first
// call; from then on it is safe in any number of goroutines.
type Client struct {
	// Transport carries the requests. Redirects are never followed, whichever it is.
	Transport http.RoundTripper
	// RetryFor is how long after a call begins a new attempt may start: ten
	// minutes unless changed, and zero for no retries. The context may end it sooner.
	RetryFor time.Duration
	// OnRetry, if set, hears of each failed attempt and of the wait that follows it.
	OnRetry func(err error, wait time.Duration)

	url, apiKey string
}

// New returns a client of the server at a URL such as https://receipts.example.com.
func New(serverURL, apiKey string) (*Client, error) {
	serverURL, apiKey = strings.TrimSpace(serverURL), strings.TrimSpace(apiKey)
	parsed, err := url.Parse(serverURL)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") ||
		parsed.User != nil || strings.ContainsAny(serverURL, "?#") {
		return nil, errors.New("the server's URL must be like https://receipts.example.com or http://127.0.0.1:8080")
	}
	if apiKey == "" || strings.ContainsFunc(apiKey, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the API key must be like uv_test_… or uv_live_…, with nothing around it")
	}
	return &Client{
		Transport: sharedTransport, RetryFor: 10 * time.Minute,
		url: strings.TrimSuffix(strings.TrimRight(serverURL, "/"), "/v1"), apiKey: apiKey,
	}, nil
}

// sharedTransport keeps many connections to one host, where Go's default keeps two.
var sharedTransport = &http.Transport{
	Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
	MaxIdleConnsPerHost: 256, IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second,
}

// Option adjusts one change.
type Option func(*request)

// WithKey sends a change under your own Idempotency-Key, so that it can be
// repeated after your program restarts. Up to 64 of A-Z a-z 0-9 . _ : - suit both dialects.
func WithKey(key string) Option { return func(r *request) { r.key = key } }
