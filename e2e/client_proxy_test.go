package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"
)

// firstPostProxy stands before a server and hands its first POST to meddle, with the way to forward it.
func firstPostProxy(t *testing.T, target string, meddle func(r *http.Request, forward func())) (proxyURL string, posts *atomic.Int32) {
	parsed, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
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
