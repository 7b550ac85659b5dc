package api

import (
	"bytes"
	"context"
	"io"
	"mime"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unavez/unavez/internal/fault"
)

const (
	maxBody = 2 << 20
	// Bodies past smallBody share largeBodyBudget while they are being worked on,
	// which bounds memory however many clients send one.
	smallBody       = 32 << 10
	largeBodyBudget = 12 << 20
	// maxWorking bounds the bodies in use at once, since even a small one can hold thousands of problems.
	maxWorking = 256
	budgetWait = 5 * time.Second
)

var compressions = []string{"gzip", "deflate", "br", "zstd"}

// withBody reads the request's body, and keeps its share of memory until use returns.
func (s *Server) withBody(c *call, use func([]byte) error) error {
	if c.ContentLength > maxBody {
		return errTooLarge()
	}
	if !sentAsJSON(c.Header.Get("Content-Type")) {
		return fault.New(fault.UnsupportedMediaType, "Send the body as JSON, with Content-Type: application/json.")
	}
	if slices.Contains(compressions, c.Header.Get("Content-Encoding")) {
		return fault.New(fault.UnsupportedMediaType, "Send the body uncompressed, without Content-Encoding.")
	}
	var body bytes.Buffer
	body.Grow(int(min(c.ContentLength, smallBody)) + bytes.MinRead)
	_, err := body.ReadFrom(io.LimitReader(c.Body, smallBody+1))
	if err == nil && body.Len() > smallBody {
		size := c.ContentLength
		if size < 0 {
			size = maxBody
		}
		for _, budget := range []*semaphore.Weighted{s.accountBudget(c.caller.Tenant.Account()), s.largeBodies} {
			if err := c.take(budget, size); err != nil {
				return err
			}
			defer budget.Release(size)
		}
		body.Grow(int(max(0, c.ContentLength-smallBody)) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(c.Body, maxBody-smallBody))
	}
	switch {
	case err != nil:
		return fault.New(fault.JSONInvalid, "The body stopped before its end. Send the same request again.")
	case body.Len() > maxBody:
		return errTooLarge()
	}
	c.bodyRead = true
	if err := c.take(s.working, 1); err != nil {
		return err
	}
	defer s.working.Release(1)
	return use(body.Bytes())
}

// take waits a while for a share of a budget.
func (c *call) take(budget *semaphore.Weighted, share int64) error {
	if budget.TryAcquire(share) {
		return nil
	}
	patience, cancel := context.WithTimeout(c.Context(), budgetWait)
	defer cancel()
	if budget.Acquire(patience, share) != nil {
		return fault.Busy()
	}
	return nil
}

// accountBudget is the part of largeBodyBudget that one account can hold, so that its stalled uploads stop no other's.
func (s *Server) accountBudget(account string) *semaphore.Weighted {
	budget, _ := s.accountBodies.LoadOrStore(account, semaphore.NewWeighted(largeBodyBudget*2/3))
	return budget.(*semaphore.Weighted)
}

func errTooLarge() error {
	return fault.New(fault.PayloadTooLarge, "A body may have at most %d MiB.", maxBody>>20)
}

// sentAsJSON also takes the form type, which curl -d sends unless told otherwise.
func sentAsJSON(contentType string) bool {
	if contentType == "" || contentType == jsonType {
		return true
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType == jsonType || mediaType == "application/x-www-form-urlencoded"
}
