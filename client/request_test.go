package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const aDocument = `{"id": "doc_1", "status": "pending"}`

// step is how a scripted server meets one attempt.
type step func(*http.Request) (*http.Response, error)

func answers(status int, body string, headers ...string) step {
	return func(r *http.Request) (*http.Response, error) {
		header := http.Header{}
		for i := 0; i < len(headers); i += 2 {
			header.Set(headers[i], headers[i+1])
		}
		return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}, nil
	}
}

func refuses(status int, code Code, headers ...string) step {
	return answers(status, fmt.Sprintf(`{"status": %d, "code": %q, "detail": "No."}`, status, code), headers...)
}

func drops(*http.Request) (*http.Response, error) { return nil, io.ErrUnexpectedEOF }

func hangs(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// script plays its steps in order, and the last one for ever.
type script struct {
	steps []step
	seen  []seen
}

type seen struct {
	at        time.Time
	key, body string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	s.seen = append(s.seen, seen{time.Now(), r.Header.Get("Idempotency-Key"), string(body)})
	return s.steps[min(len(s.seen), len(s.steps))-1](r)
}

func (s *script) gap(i int) time.Duration { return s.seen[i].at.Sub(s.seen[i-1].at) }

func scripted(t *testing.T, steps ...step) (*Client, *script) {
	c, err := New("http://127.0.0.1:1", "uv_test_key")
	if err != nil {
		t.Fatal(err)
	}
	s := &script{steps: steps}
	c.Transport = s
	return c, s
}

func TestTransientFailuresAreRetriedWithTheSameKeyAndBytes(t *testing.T) {
	for name, failure := range map[string]step{
		"network": drops, "silence": hangs, "in progress": refuses(409, KeyInProgress), "429": refuses(429, RateLimited),
		"500": refuses(500, InternalError), "503": refuses(503, Overloaded), "proxy 502": answers(502, "<html>"), "proxy 504": answers(504, ""),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, s := scripted(t, failure, failure, answers(200, aDocument, "Idempotent-Replayed", "true"))
				outcome, err := c.Issue(t.Context(), Sale{Type: Boleta})
				if err != nil || outcome.ID != "doc_1" || !outcome.Replayed || len(s.seen) != 3 || outcome.Key == "" {
					t.Fatalf("got %+v, %v after %d attempts", outcome, err, len(s.seen))
				}
				for _, attempt := range s.seen {
					if attempt.key != outcome.Key || attempt.body != `{"type":"boleta"}` {
						t.Errorf("sent %+v under the key %s", attempt, outcome.Key)
					}
				}
				if next, _ := c.Issue(t.Context(), Sale{Type: Boleta}); next.Key == outcome.Key {
					t.Error("a second sale took the first one's key")
				}
			})
		})
	}
}

func TestRefusalsComeBackTypedAndUnretried(t *testing.T) {
	for _, test := range []struct {
		status     int
		sent, want Code
	}{
		{400, JSONInvalid, JSONInvalid}, {401, Unauthorized, Unauthorized}, {404, NotFound, NotFound},
		{409, ExternalIDConflict, ExternalIDConflict}, {422, ValidationFailed, ValidationFailed},
		{422, KeyReused, KeyReused}, {409, alternateKeyReused, KeyReused},
	} {
		c, s := scripted(t, refuses(test.status, test.sent, "Request-Id", "req_1"))
		_, err := c.Cancel(t.Context(), "doc_1", "Error", WithKey("mine"))
		refusal, _ := errors.AsType[*Error](err)
		if !errors.Is(err, test.want) || errors.Is(err, Forbidden) || len(s.seen) != 1 ||
			refusal.Status != test.status || refusal.RequestID != "req_1" || refusal.Key != "mine" {
			t.Errorf("%s gave %#v after %d attempts", test.sent, err, len(s.seen))
		}
	}
}

func TestBackoffGrowsFromASecondToAMinuteAndEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, s := scripted(t, refuses(503, DatabaseUnavailable))
		began := time.Now()
		_, err := c.Issue(t.Context(), Sale{})
		silence, _ := errors.AsType[*NoAnswerError](err)
		if silence == nil || silence.Key != s.seen[0].key || silence.Attempts != len(s.seen) || !errors.Is(err, DatabaseUnavailable) {
			t.Fatalf("got %#v", err)
		}
		if took := time.Since(began); took < 9*time.Minute || took > 10*time.Minute {
			t.Errorf("gave up after %v", took)
		}
		for i := 1; i < len(s.seen); i++ {
			ceiling := min(time.Second<<i, time.Minute)
			if s.gap(i) < ceiling/2 || s.gap(i) > ceiling {
				t.Errorf("wait %d was %v", i, s.gap(i))
			}
		}
		if s.gap(7) == s.gap(8) {
			t.Error("the waits have no jitter")
		}
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		date := time.Now().Add(200 * time.Second).UTC().Format(http.TimeFormat)
		c, s := scripted(t, refuses(429, RateLimited, "Retry-After", "90"), answers(503, "", "Retry-After", date), refuses(429, RateLimited, "Retry-After", "86400"))
		_, err := c.Document(t.Context(), "doc_1")
		if !errors.Is(err, RateLimited) || len(s.seen) != 3 || s.gap(1) != 90*time.Second || s.gap(2) != 110*time.Second {
			t.Errorf("got %v after %+v", err, s.seen)
		}
	})
}

func TestTheContextEndsACallAndTheKeySurvives(t *testing.T) {
	for _, failure := range []step{drops, hangs} {
		synctest.Test(t, func(t *testing.T) {
			c, s := scripted(t, failure)
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			began := time.Now()
			_, err := c.Issue(ctx, Sale{})
			silence, _ := errors.AsType[*NoAnswerError](err)
			if !errors.Is(err, context.DeadlineExceeded) || silence.Key != s.seen[0].key || time.Since(began) != 5*time.Second {
				t.Errorf("got %v after %v", err, time.Since(began))
			}
		})
	}
}

func TestWaitAsksUntilSettledButNeverInATightLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, s := scripted(t, answers(200, aDocument), answers(200, `{"id": "doc_1", "status": "cancelling"}`), answers(200, `{"id": "doc_1", "status": "cancelled"}`))
		document, err := c.Wait(t.Context(), "doc_1")
		if err != nil || document.Status != Cancelled || s.gap(1) != time.Second {
			t.Errorf("got %+v, %v after %+v", document, err, s.seen)
		}
	})
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Error("the redirect was followed")
			return
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer server.Close()
	c, _ := New(server.URL, "uv_test_key")
	if _, err := c.Issue(t.Context(), Sale{}); err == nil || !strings.Contains(err.Error(), "redirects to") {
		t.Errorf("got %v", err)
	}
}

func TestAWrongSchemeFailsAtOnce(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	c, _ := New(strings.Replace(server.URL, "http:", "https:", 1), "uv_test_key")
	c.OnRetry = func(err error, _ time.Duration) { t.Fatalf("retried %v", err) }
	if _, err := c.Document(t.Context(), "doc_1"); !errors.Is(err, http.ErrSchemeMismatch) {
		t.Errorf("got %v", err)
	}
}

func TestAnotherServicesAnswerIsNeverBelieved(t *testing.T) {
	for _, body := range []string{"<html>Sign in to the Wi-Fi</html>", "{}", ""} {
		c, _ := scripted(t, answers(200, body, "Content-Disposition", `attachment; filename="../a.xml"`))
		_, err := c.Issue(t.Context(), Sale{})
		if _, unknown := errors.AsType[*NoAnswerError](err); !unknown {
			t.Errorf("issuing took %q: %v", body, err)
		}
		if _, err := c.Find(t.Context(), "", "venta-1"); err == nil {
			t.Errorf("%q passed for an empty list", body)
		}
		if _, err := c.XML(t.Context(), "doc_1"); err == nil {
			t.Error("a file name with a folder passed")
		}
	}
}

func TestWhatCannotBeSentIsRefusedBeforehand(t *testing.T) {
	c, s := scripted(t, answers(201, aDocument))
	if _, err := c.Issue(t.Context(), Sale{Note: "Mu\xf1oz"}); !errors.Is(err, errNotUTF8) {
		t.Errorf("Latin-1 gave %v", err)
	}
	for _, key := range []string{"", "a\nb"} {
		if _, err := c.Issue(t.Context(), Sale{}, WithKey(key)); !errors.Is(err, errKeyUnsendable) {
			t.Errorf("the key %q gave %v", key, err)
		}
	}
	if _, err := c.Issue(t.Context(), Sale{Note: `\ufffd` + "\ufffd", Customer: &Customer{}, Lines: []SaleLine{}}); err != nil || len(s.seen) != 1 {
		t.Errorf("sound text gave %v, after %d requests in all", err, len(s.seen))
	}
	for _, bad := range [][2]string{{"localhost:8080", "k"}, {"http://a:secret@127.0.0.1", "k"}, {"http://127.0.0.1", ""}, {"http://127.0.0.1", "Bearer secret"}} {
		if _, err := New(bad[0], bad[1]); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("New(%q) gave %v", bad, err)
		}
	}
}
