package e2e

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/unavez/unavez/internal/view"
)

// moodySunat is the stand-alone simulator behind a proxy that counts its misdeeds.
type moodySunat struct {
	*server
	proxyURL string
}

func startMoodySunat(t *testing.T, seen *tally) *moodySunat {
	s := newInstall(t).simulate("--data", "register")
	target := sure(url.Parse(s.URL))(t)
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: httpClient.Transport,
		ErrorLog:  log.New(io.Discard, "", 0), // nodes die in mid-call
		ModifyResponse: func(r *http.Response) error {
			if r.StatusCode > http.StatusInternalServerError {
				seen.add(sunatWasDown)
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, r *http.Request, _ error) {
			if r.Context().Err() == nil {
				seen.add(sunatLostReply)
			}
			panic(http.ErrAbortHandler)
		},
	})
	t.Cleanup(proxy.Close)
	return &moodySunat{s, proxy.URL}
}

func (s *moodySunat) setFaults(faults string) { s.as("").setFaults(faults) }

// misbehave spoils three calls in ten, some by answering after the nodes have given up.
func (s *moodySunat) misbehave(seed int32) {
	s.setFaults(fmt.Sprintf(`{"fault": "mix", "rate": 0.3, "delay_ms": 1200, "seed": %d}`, seed))
}

// eventListener hears of events both ways: by a webhook that sometimes fails, and by following the feed.
type eventListener struct {
	calls atomic.Int64
	// hooked holds the ids of the events that the webhook took.
	hooked sync.Map
	// stopFollowing reads the feed to its end, and returns all that it has given.
	stopFollowing func() []view.Event[eventSubject]
}

type eventSubject struct {
	ID string `json:"id"`
}

func listenForEvents(c caller) *eventListener {
	l := &eventListener{}
	endpoint := httptest.NewServer(l)
	c.t.Cleanup(endpoint.Close)
	c.retry("webhook", "/v1/webhooks", object(nil, property("url", endpoint.URL))).is(http.StatusCreated)

	feed := &feedReader{caller: c}
	ctx, stop := context.WithCancel(c.t.Context())
	var following sync.WaitGroup
	following.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			feed.catchUp()
		}
	})
	c.t.Cleanup(following.Wait)
	l.stopFollowing = func() []view.Event[eventSubject] {
		stop()
		following.Wait()
		return feed.toTheEnd()
	}
	return l
}

func (l *eventListener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var event view.Event[eventSubject]
	if l.calls.Add(1)%10 == 0 || json.UnmarshalRead(r.Body, &event) != nil {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	l.hooked.Store(event.ID, true)
}

// feedReader follows the event feed by its cursor.
type feedReader struct {
	caller
	cursor string
	events []view.Event[eventSubject]
}

// catchUp reads the pages that are waiting, and reports whether it got to the last. It is safe in any goroutine.
func (f *feedReader) catchUp() bool {
	for {
		var page view.Feed[eventSubject]
		answer := f.get("/v1/events?limit=100" + f.cursor)
		if answer.asksForRetry() {
			return false
		}
		if err := json.Unmarshal([]byte(answer.body), &page); err != nil || answer.status != http.StatusOK {
			f.t.Errorf("the feed answered %d: %.500s", answer.status, answer.body)
			return true
		}
		f.cursor, f.events = "&cursor="+page.NextCursor, append(f.events, page.Data...)
		if !page.HasMore {
			return true
		}
	}
}

func (f *feedReader) toTheEnd() []view.Event[eventSubject] {
	eventually(f.t, "the end of the feed", f.catchUp)
	return f.events
}
