package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// firstPostProxy stands before a server and hands its first POST to meddle, with the way to forward it.
func firstPostProxy(t *testing.T, target string, meddle func(r *http.Request, forward func())) (proxyURL string, posts *atomic.Int32) {
	parsed := sure(url.Parse(target))(t)
	behind, posts := httputil.NewSingleHostReverseProxy(parsed), &atomic.Int32{}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || posts.Add(1) > 1 {
			behind.ServeHTTP(w, r)
			return
		}
		meddle(r, func() { behind.ServeHTTP(httptest.NewRecorder(), r) })
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, posts
}

// losingFirstReply lets the first POST reach the server, and hangs up in place of its answer.
func losingFirstReply(t *testing.T, target string) (proxyURL string, posts *atomic.Int32) {
	return firstPostProxy(t, target, func(_ *http.Request, forward func()) { forward() })
}

// holdReplies starts a proxy that keeps a server's replies until open is called. taken is closed by the first.
func holdReplies(t *testing.T, origin string) (proxyURL string, taken <-chan struct{}, open func()) {
	target := sure(url.Parse(origin))(t)
	replied, opened := make(chan struct{}), make(chan struct{})
	announce, open := sync.OnceFunc(func() { close(replied) }), sync.OnceFunc(func() { close(opened) })
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(*http.Response) error {
		announce()
		<-opened
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	t.Cleanup(open)
	return server.URL, replied, open
}
