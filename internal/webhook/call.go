package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/unavez/unavez/internal/storable"
	"github.com/unavez/unavez/internal/store"
)

// loggedBytes is how much of an answer is read and kept.
const loggedBytes = 1024

// request returns the signed call that tells an endpoint of a delivery's event.
func (q *Queue) request(ctx context.Context, hook *store.Webhook, delivery *store.WebhookDelivery) (*http.Request, error) {
	body, err := q.body(q.DB.Read(ctx), hook.Tenant, delivery)
	if err != nil {
		return nil, err
	}
	now := q.Now()
	signed, err := signatures(q.View.Keyring, hook, delivery.EventID, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "unavez")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.EventID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signed)
	// This sends no header. It lets net/http try again at once when a kept connection turns out to be closed.
	request.Header["Idempotency-Key"] = nil
	return request, nil
}

func (q *Queue) body(read store.Queries, tenant store.Tenant, delivery *store.WebhookDelivery) ([]byte, error) {
	stored, err := read.EventAt(tenant, delivery.EventPosition)
	if err != nil {
		return nil, err
	}
	if stored == nil || stored.ID != delivery.EventID {
		return nil, fmt.Errorf("event %s is gone, as happens when a backup is restored", delivery.EventID)
	}
	event, err := q.View.Event(read, stored)
	if err != nil {
		return nil, err
	}
	return json.Marshal(event)
}

func (q *Queue) call(request *http.Request) store.WebhookAttempt {
	ctx, cancel := context.WithTimeout(request.Context(), q.Timeout)
	defer cancel()
	started := q.Now()
	attempt := store.WebhookAttempt{At: started.UTC().Truncate(time.Millisecond)}
	if response, err := q.Client.Do(request.WithContext(ctx)); err != nil {
		attempt.Error = storable.Clip(q.explain(err), loggedBytes)
	} else {
		defer response.Body.Close()
		// The status alone decides, so a body that breaks off is kept as far as it came.
		start, _ := io.ReadAll(io.LimitReader(response.Body, loggedBytes))
		attempt.StatusCode, attempt.Response = response.StatusCode, storable.Clip(string(start), loggedBytes)
	}
	attempt.DurationMS = q.Now().Sub(started).Milliseconds()
	return attempt
}

// explain says why no answer came, without the addresses of the operator's network.
func (q *Queue) explain(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("no answer within %v", q.Timeout)
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host's name did not resolve"
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err.Error()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err.Error()
	}
	return err.Error()
}
