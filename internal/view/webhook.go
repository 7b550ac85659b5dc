package view

import (
	"time"

	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

// Webhook is an endpoint that is told of events.
type Webhook struct {
	ID                      string            `json:"id"`
	Environment             store.Environment `json:"environment" enum:"test,live"`
	URL                     string            `json:"url"`
	Events                  []receipt.Change  `json:"events" doc:"The types that it hears."`
	CompanyID               *string           `json:"company_id" doc:"The only company that it hears of."`
	Secret                  string            `json:"secret,omitzero" doc:"Shown only when the webhook is created or its secret rotated."`
	PreviousSecretExpiresAt *time.Time        `json:"previous_secret_expires_at" doc:"Until then, deliveries are signed with the previous secret too."`
	Down                    bool              `json:"down" doc:"Whether its backlog waits while one delivery at a time probes it."`
	CreatedAt               time.Time         `json:"created_at"`
}

func WebhookOf(w *store.Webhook) Webhook {
	events := w.Events
	if len(events) == 0 {
		events = receipt.Changes
	}
	return Webhook{
		ID: w.ID, Environment: w.Tenant.Environment(), URL: w.URL, Events: events, CompanyID: orNull(w.CompanyID),
		PreviousSecretExpiresAt: orNull(instant(w.OverlapUntil)), Down: !w.ProbeAt.IsZero(), CreatedAt: instant(w.CreatedAt),
	}
}

// WebhookDelivery is one event on its way to one endpoint.
type WebhookDelivery struct {
	ID            string                 `json:"id" doc:"The event's id, which is also the webhook-id header."`
	WebhookID     string                 `json:"webhook_id"`
	Type          receipt.Change         `json:"type"`
	DocumentID    *string                `json:"document_id"`
	Status        store.NoticeStatus     `json:"status" enum:"pending,delivered,failed"`
	AttemptCount  int                    `json:"attempt_count"`
	Attempts      []store.WebhookAttempt `json:"attempts" doc:"The latest ten, newest first."`
	NextAttemptAt *time.Time             `json:"next_attempt_at" doc:"Later than this if the endpoint is down."`
	CreatedAt     time.Time              `json:"created_at"`
}

func WebhookDeliveryOf(d *store.WebhookDelivery) WebhookDelivery {
	return WebhookDelivery{
		ID: d.EventID, WebhookID: d.WebhookID, Type: d.EventType, DocumentID: orNull(d.DocumentID), Status: d.Status,
		AttemptCount: d.Attempts, Attempts: d.Log, NextAttemptAt: orNull(instant(d.NextAttemptAt)), CreatedAt: instant(d.CreatedAt),
	}
}
