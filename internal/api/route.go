package api

import (
	"bytes"
	"cmp"
	"net/http"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/view"
)

// route is one endpoint. The same value serves it and describes it in the OpenAPI document.
type route struct {
	method, path string
	// name is the operation's id, and summary says what it does.
	name, summary string
	// status is that of success; 200 unless set.
	status int
	need   account.Need
	// keyRequired makes the Idempotency-Key of a change mandatory.
	keyRequired bool
	// bodyOptional lets a change take an empty body for {}.
	bodyOptional bool
	query        []parameter
	// conflicts are the 409s particular to this endpoint.
	conflicts []fault.Code

	// The constructors below fill in the rest.
	request, response reflect.Type
	mediaType         string
	handle            func(*call) error
}

// none is the body of a change that needs no input. It may be left out altogether.
type none struct{}

// get is an endpoint that answers with JSON.
func get[Out any](r route, handle func(*call) (Out, error)) route {
	return getRendered[Out](r, func(c *call) (jsontext.Value, error) {
		out, err := handle(c)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	})
}

// getRendered is get for a handler that writes the JSON of an Out itself.
func getRendered[Out any](r route, handle func(*call) (jsontext.Value, error)) route {
	r.method, r.status, r.response = http.MethodGet, http.StatusOK, reflect.TypeFor[Out]()
	r.handle = func(c *call) error {
		body, err := handle(c)
		if err == nil {
			writeJSON(c.response, r.status, jsonType, body)
		}
		return err
	}
	return r
}

// download is an endpoint that answers with a file.
func download(r route, mediaType string, handle func(*call) (view.File, error)) route {
	return stream(r, mediaType, func(c *call) error {
		file, err := handle(c)
		if err == nil {
			file.Send(c.response)
		}
		return err
	})
}

// stream is an endpoint that writes its own response.
func stream(r route, mediaType string, handle func(*call) error) route {
	r.method, r.status, r.mediaType, r.handle = http.MethodGet, http.StatusOK, mediaType, handle
	return r
}

// ask is a POST that changes nothing, so it needs no right to write and ignores an Idempotency-Key.
func ask[In, Out any](r route, handle func(*call, input.Body[In]) (Out, error)) route {
	r.method, r.status, r.request, r.response = http.MethodPost, http.StatusOK, reflect.TypeFor[In](), reflect.TypeFor[Out]()
	r.handle = func(c *call) error {
		return c.withBody(func(raw []byte) error {
			in, err := input.Decode[In](raw)
			if err != nil {
				return err
			}
			out, err := handle(c, in)
			if err != nil {
				return err
			}
			body, err := json.Marshal(out)
			if err == nil {
				writeJSON(c.response, r.status, jsonType, body)
			}
			return err
		})
	}
	return r
}

// change is an endpoint that changes something, a POST unless the route says
// otherwise. Every such endpoint is idempotent because it is made here.
func change[In, Out any](r route, handle func(*call, *idempotency.Claim, input.Body[In]) (jsontext.Value, error)) route {
	r.method, r.status, r.need.Write = cmp.Or(r.method, http.MethodPost), cmp.Or(r.status, http.StatusOK), true
	r.response = reflect.TypeFor[Out]()
	if reflect.TypeFor[In]() != reflect.TypeFor[none]() {
		r.request = reflect.TypeFor[In]()
	}
	r.handle = func(c *call) error {
		return c.once(&r, func(claim *idempotency.Claim, raw []byte) (jsontext.Value, error) {
			if (r.request == nil || r.bodyOptional) && len(bytes.TrimSpace(raw)) == 0 {
				raw = []byte("{}")
			}
			in, err := input.Decode[In](raw)
			if err == nil && r.request == nil {
				err = in.Unread.Err()
			}
			if err != nil {
				return nil, err
			}
			return handle(c, claim, in)
		})
	}
	return r
}
