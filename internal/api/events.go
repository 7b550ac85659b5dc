package api

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// feedStart is the cursor before the first event.
const feedStart = "0"

func (s *Server) eventFeedRoute() route {
	return getRendered[view.Feed[view.Document]](route{
		path: "/v1/events", name: "listEvents", summary: "Read the events that follow a cursor, oldest first",
		query: []parameter{limitParameter, {name: "cursor", doc: "The last next_cursor. Without it the feed starts at the first event."}},
	}, s.listEvents)
}

func (s *Server) listEvents(c *call) (jsontext.Value, error) {
	feed := view.Feed[jsontext.Value]{NextCursor: cmp.Or(c.query.Get("cursor"), feedStart)}
	after, err := feedPosition(c, feed.NextCursor)
	if err != nil {
		return nil, err
	}
	events, err := c.read().Events(c.caller.Scope, after, c.limit()+1)
	if err != nil {
		return nil, err
	}
	size := 0
	for i, stored := range events {
		if feed.HasMore = c.pageIsFull(i, size); feed.HasMore {
			break
		}
		event, err := s.View.Event(c.read(), stored)
		if err != nil {
			return nil, err
		}
		feed.Data, feed.NextCursor = append(feed.Data, event), feedCursor(stored)
		size += len(event.Data)
	}
	return json.Marshal(feed)
}

// feedCursor names the event beside its position. Another environment or a restored
// backup has other events at the same positions, and resuming there would skip some.
func feedCursor(e *store.Event) string { return strconv.FormatInt(e.Position, 10) + "." + e.ID }

func feedPosition(c *call, cursor string) (int64, error) {
	if cursor == feedStart {
		return 0, nil
	}
	digits, _, _ := strings.Cut(cursor, ".")
	position, _ := strconv.ParseInt(digits, 10, 64) // a malformed one matches no event
	event, err := c.read().EventAt(c.caller.Tenant, position)
	if err != nil || event != nil && feedCursor(event) == cursor {
		return position, err
	}
	return 0, errFilters(fault.Problem{Pointer: "cursor", Code: fault.Invalid,
		Detail: "Give a next_cursor of this account and environment as it came. If the server was restored from a backup, read from the start and skip the ids that you have seen."})
}
