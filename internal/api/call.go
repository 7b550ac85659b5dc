package api

import (
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/observe"
	"github.com/unavez/unavez/internal/store"
)

// call is one authenticated request.
type call struct {
	*http.Request
	server   *Server
	response http.ResponseWriter
	caller   *store.APIKey
	query    url.Values
	// bodyRead says that the client has nothing more to send.
	bodyRead bool
}

func (c *call) read() store.Queries { return c.server.DB.Read(c.Context()) }

// id returns the path's {id}.
func (c *call) id() string { return c.PathValue("id") }

// once answers a change from what is stored under its key, or else by running it.
func (c *call) once(r *route, run func(*idempotency.Claim, []byte) (jsontext.Value, error)) error {
	return c.withBody(func(raw []byte) error {
		key, err := idempotency.ParseKey(c.caller.Dialect, c.Header.Values("Idempotency-Key"), r.keyRequired)
		if err != nil {
			return err
		}
		request := idempotency.Request{Caller: c.caller, Key: key, Operation: r.method + " " + c.URL.Path, Body: raw, Status: r.status}
		response, err := c.server.Keeper.Do(c.Context(), request, func(claim *idempotency.Claim) (jsontext.Value, error) { return run(claim, raw) })
		if err != nil {
			return err
		}
		if response.Replayed {
			c.response.Header().Set(observe.ReplayedHeader, "true")
		}
		writeJSON(c.response, response.Status, jsonType, response.Body)
		return nil
	})
}
