// Package webhook tells callers' endpoints of events, as the Standard Webhooks specification says.
package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/fault"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/netguard"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

// maxPerScope bounds the rows that one event adds: this many for the account, and as many for its company.
const maxPerScope = 20

// Service manages endpoints. A Queue delivers to them.
type Service struct {
	Keyring *secret.Keyring
	Guard   netguard.Guard
	Now     func() time.Time
}

// NewWebhook asks for a webhook.
type NewWebhook struct {
	URL       string           `json:"url" doc:"Public and HTTPS, or within the operator's --allow-private."`
	Events    []receipt.Change `json:"events,omitzero" doc:"The types to hear; all unless given."`
	CompanyID string           `json:"company_id,omitzero" input:"filled" doc:"Hear of this company alone. A key limited to one company implies it."`
}

// Create adds a webhook that hears the events from now on. The answer holds its secret.
func (s *Service) Create(claim *idempotency.Claim, in input.Body[NewWebhook]) (jsontext.Value, error) {
	var problems fault.Problems
	if in.Value.URL == "" {
		problems.Add("/url", fault.Required, "Give the URL that events are posted to.")
	} else if err := s.Guard.CheckURL(in.Value.URL); err != nil {
		problems.Add("/url", fault.Invalid, "This URL is refused: %v.", err)
	}
	events := readEvents(in.Value.Events, &problems)
	if err := in.Err(problems); err != nil {
		return nil, err
	}
	hook := &store.Webhook{ID: store.NewID("whk"), Scope: claim.Caller.Scope, URL: in.Value.URL, Events: events, CreatedAt: s.Now()}
	hook.CompanyID = cmp.Or(in.Value.CompanyID, hook.CompanyID)
	first := newSecret()
	sealSecrets(s.Keyring, hook, first)
	created := view.WebhookOf(hook)
	created.Secret = first
	return idempotency.Commit(claim, func(tx *store.Tx) (view.Webhook, string, error) {
		return created, hook.CompanyID, add(tx, claim.Caller.Scope, hook)
	})
}

// readEvents returns each given type once.
func readEvents(given []receipt.Change, problems *fault.Problems) (events []receipt.Change) {
	for i, written := range given {
		event := receipt.Change(strings.ToLower(string(written)))
		if !slices.Contains(receipt.Changes, event) {
			problems.Add(fmt.Sprintf("/events/%d", i), fault.Invalid, "Give one of %s, or leave events out to hear them all.", receipt.Changes)
		} else if !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	return events
}

func add(tx *store.Tx, caller store.Scope, hook *store.Webhook) error {
	if hook.CompanyID != "" {
		if _, err := tx.Company(caller, hook.CompanyID); err != nil {
			return err
		}
	}
	count, err := tx.CountWebhooks(hook.Scope)
	if err != nil {
		return err
	}
	if count >= maxPerScope {
		return fault.Invalidf("/url", fault.NotAllowed, "An environment may have %d webhooks, and as many for each company. Delete one first.", maxPerScope)
	}
	return tx.AddWebhook(hook)
}

// Delete removes a webhook. What it had not been told yet is never sent.
func (s *Service) Delete(claim *idempotency.Claim, id string) (jsontext.Value, error) {
	return change(claim, id, func(tx *store.Tx, hook *store.Webhook) (view.Webhook, error) {
		return view.WebhookOf(hook), tx.DeleteWebhook(id)
	})
}

// Redeliver sends an event again now, however its delivery went, and retries it for three more days.
func (s *Service) Redeliver(claim *idempotency.Claim, id, eventID string) (jsontext.Value, error) {
	return change(claim, id, func(tx *store.Tx, _ *store.Webhook) (view.WebhookDelivery, error) {
		delivery, err := tx.LockWebhookDelivery(id, eventID)
		if err != nil || delivery == nil {
			return view.WebhookDelivery{}, cmp.Or[error](err, fault.Missing("delivery"))
		}
		// Whoever asks believes that the endpoint is back, so its backlog goes too.
		if err := tx.ReviveWebhook(id); err != nil {
			return view.WebhookDelivery{}, err
		}
		delivery.Restart(s.Now())
		tx.Signal(store.WebhooksDue)
		return view.WebhookDeliveryOf(delivery), tx.SaveWebhookDelivery(delivery)
	})
}

// change commits what apply does to one of the caller's webhooks.
func change[Answer any](claim *idempotency.Claim, id string, apply func(*store.Tx, *store.Webhook) (Answer, error)) (jsontext.Value, error) {
	return idempotency.Commit(claim, func(tx *store.Tx) (answer Answer, companyID string, err error) {
		hook, err := tx.LockWebhook(claim.Caller.Scope, id)
		if err != nil {
			return answer, "", err
		}
		answer, err = apply(tx, hook)
		return answer, hook.CompanyID, err
	})
}
