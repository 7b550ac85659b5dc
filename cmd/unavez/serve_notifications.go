package main

import (
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/webhook"
)

// webhookTimeout is the shortest that the Standard Webhooks specification advises.
const webhookTimeout = 15 * time.Second

type mailFlags struct{}

func (n *node) addNotifications() error {
	n.Webhooks = &webhook.Service{Keyring: n.keyring, Guard: n.guard, Now: time.Now}
	queue := &webhook.Queue{
		DB: n.DB, View: n.View, Client: n.guard.Client(), Timeout: webhookTimeout, Backoff: n.backoff, Metrics: n.metrics, Now: time.Now,
	}
	n.work(queue.Loop(), store.WebhooksDue)
	n.every(time.Minute, "purge of webhook deliveries", queue.Tidy)
	return nil
}
