package client

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"reflect"
	"strings"
	"time"
	"unicode"
)

const (
	firstBackoff   = time.Second
	longestBackoff = time.Minute
	// attemptTimeout leaves room for the server's longest wait.
	attemptTimeout = time.Minute
	// maxResponse holds a full page of the largest documents.
	maxResponse = 256 << 20
)

var (
	errResponseTooLarge = fmt.Errorf("the response is larger than %d MiB", maxResponse>>20)
	errKeyUnsendable    = errors.New("an Idempotency-Key must not be empty or hold control characters")
	errNotUTF8          = errors.New("a text in the request is not UTF-8; convert it before sending")
)

// request is one operation, the same on every attempt.
type request struct {
	method, path string
	key          string
	body         []byte
}

type response struct {
	header   http.Header
	body     []byte
	attempts int
}

func (c *Client) get(ctx context.Context, path string) (*response, error) {
	return c.do(ctx, &request{method: http.MethodGet, path: path})
}

// change posts a body under one key, and returns the key that it used.
func (c *Client) change(ctx context.Context, path string, body []byte, options []Option) (*response, string, error) {
	r := &request{method: http.MethodPost, path: path, key: rand.Text(), body: body}
	for _, option := range options {
		option(r)
	}
	if r.key == "" || strings.ContainsFunc(r.key, unicode.IsControl) {
		return nil, "", errKeyUnsendable
	}
	answer, err := c.do(ctx, r)
	return answer, r.key, err
}

// do repeats a request until it has an answer that another attempt would not change.
func (c *Client) do(ctx context.Context, r *request) (*response, error) {
	giveUp, ceiling := time.Now().Add(c.RetryFor), firstBackoff
	for attempts := 1; ; attempts++ {
		answer, err := c.attempt(ctx, r)
		if err == nil {
			answer.attempts = attempts
			return answer, nil
		}
		if !transient(err) {
			return nil, err
		}
		// Each wait is from half of a ceiling that doubles to all of it.
		ceiling = min(2*ceiling, longestBackoff)
		wait := ceiling/2 + mathrand.N(ceiling/2)
		if refusal, ok := errors.AsType[*Error](err); ok {
			wait = max(wait, refusal.RetryAfter)
		}
		if ctx.Err() == nil && wait <= time.Until(giveUp) {
			if c.OnRetry != nil {
				c.OnRetry(err, wait)
			}
			if sleep(ctx, wait) == nil {
				continue
			}
		}
		if ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
			err = fmt.Errorf("%w after: %w", ctx.Err(), err)
		}
		return nil, &NoAnswerError{Key: r.key, Attempts: attempts, Last: err}
	}
}

func (c *Client) attempt(ctx context.Context, r *request) (*response, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.url+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	outgoing.Header.Set("Authorization", "Bearer "+c.apiKey)
	if r.method == http.MethodPost {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	if r.key != "" {
		outgoing.Header.Set("Idempotency-Key", r.key)
	}
	// Following a redirect would hand the API key and the sale to an address that the caller never gave.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	incoming, err := (&http.Client{Transport: c.Transport, CheckRedirect: stay}).Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer incoming.Body.Close()
	body, err := io.ReadAll(io.LimitReader(incoming.Body, maxResponse+1))
	switch {
	case err != nil:
		return nil, err
	case len(body) > maxResponse:
		return nil, errResponseTooLarge
	case incoming.StatusCode >= http.StatusMultipleChoices:
		return nil, refusalOf(incoming, body, r.key)
	}
	return &response{header: incoming.Header, body: body}, nil
}

// transient reports whether the same request may fare better later.
func transient(err error) bool {
	if refusal, ok := errors.AsType[*Error](err); ok {
		switch refusal.Status {
		case http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusServiceUnavailable,
			http.StatusBadGateway, http.StatusGatewayTimeout: // a proxy's two words for a network error
			return true
		}
		return refusal.Code == KeyInProgress
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted && !errors.Is(err, http.ErrSchemeMismatch) && !errors.Is(err, errResponseTooLarge)
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// encode refuses text that is not UTF-8, which encoding/json would silently garble with U+FFFD.
// Some versions of Go escape that character and some do not, so only reading back tells it from a real one.
func encode[T any](value T) ([]byte, error) {
	body, err := json.Marshal(value)
	if bytes.Contains(body, []byte(`\ufffd`)) || bytes.ContainsRune(body, unicode.ReplacementChar) {
		var sent T
		if json.Unmarshal(body, &sent) != nil || !reflect.DeepEqual(sent, value) {
			return nil, errNotUTF8
		}
	}
	return body, err
}

func decode[T any](answer *response, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := json.Unmarshal(answer.body, value); err != nil {
		return nil, fmt.Errorf("the answer is not unavez's JSON; check the server's URL: %w", err)
	}
	return value, nil
}
