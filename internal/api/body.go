package api

import (
	"bytes"
	"io"
	"mime"
	"slices"

	"github.com/unavez/unavez/internal/fault"
)

const (
	maxBody = 2 << 20
	// Bodies past smallBody share largeBodyBudget while they are being worked on,
	// which bounds memory however many clients send one.
	smallBody         = 32 << 10
	largeBodyBudget   = 12 << 20
	accountBodyBudget = largeBodyBudget * 2 / 3
	// maxWorking bounds the bodies in use at once, since even a small one can hold thousands of problems.
	maxWorking = 256
)

var compressions = []string{"gzip", "deflate", "br", "zstd"}

// withBody reads the request's body, and keeps its share of memory until use returns.
func (c *call) withBody(use func([]byte) error) error {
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
		release, taken := c.server.largeBodies.Take(c.Context(), c.caller.Tenant.Account(), size)
		if !taken {
			return fault.Busy()
		}
		defer release()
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
	if !c.server.working.Take(c.Context(), 1) {
		return fault.Busy()
	}
	defer c.server.working.Release(1)
	return use(body.Bytes())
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
