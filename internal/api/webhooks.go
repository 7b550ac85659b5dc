package api

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
	"github.com/unavez/unavez/internal/webhook"
)

func (s *Server) webhookRoutes() []route {
	return []route{
		change[webhook.NewWebhook, view.Webhook](route{
			path: "/v1/webhooks", name: "createWebhook", status: http.StatusCreated,
			summary: "Create a webhook, whose secret is shown only this once",
		}, func(_ *call, claim *idempotency.Claim, in input.Body[webhook.NewWebhook]) (jsontext.Value, error) {
			return s.Webhooks.Create(claim, in)
		}),

		get(route{
			path: "/v1/webhooks", name: "listWebhooks", summary: "List webhooks", query: paged,
		}, func(c *call) (view.List[view.Webhook], error) {
			return listPage(c, func(page store.Page) ([]*store.Webhook, error) {
				return c.read().Webhooks(c.caller.Scope, page)
			}, func(hook *store.Webhook) string { return hook.ID }, plainly(view.WebhookOf))
		}),

		get(route{
			path: "/v1/webhooks/{id}", name: "getWebhook", summary: "Read a webhook",
		}, func(c *call) (view.Webhook, error) {
			hook, err := c.read().Webhook(c.caller.Scope, c.id())
			if err != nil {
				return view.Webhook{}, err
			}
			return view.WebhookOf(hook), nil
		}),

		change[none, view.Webhook](route{
			method: http.MethodDelete, path: "/v1/webhooks/{id}", name: "deleteWebhook", summary: "Delete a webhook",
		}, func(c *call, claim *idempotency.Claim, _ input.Body[none]) (jsontext.Value, error) {
			return s.Webhooks.Delete(claim, c.id())
		}),

		change[webhook.Rotation, view.Webhook](route{
			path: "/v1/webhooks/{id}/rotate", name: "rotateWebhookSecret", summary: "Replace a webhook's secret, with an overlap",
			bodyOptional: true,
		}, func(c *call, claim *idempotency.Claim, in input.Body[webhook.Rotation]) (jsontext.Value, error) {
			return s.Webhooks.RotateSecret(claim, c.id(), in)
		}),

		get(route{
			path: "/v1/webhooks/{id}/deliveries", name: "listWebhookDeliveries", summary: "List a webhook's deliveries with their attempts",
			query: append([]parameter{{name: "status", oneOf: words(store.NoticePending, store.NoticeDelivered, store.NoticeFailed)}}, paged...),
		}, listWebhookDeliveries),

		change[none, view.WebhookDelivery](route{
			path: "/v1/webhooks/{id}/deliveries/{event_id}/redeliver", name: "redeliverEvent", status: http.StatusAccepted,
			summary: "Send an event to a webhook again",
		}, func(c *call, claim *idempotency.Claim, _ input.Body[none]) (jsontext.Value, error) {
			return s.Webhooks.Redeliver(claim, c.id(), c.PathValue("event_id"))
		}),
	}
}

func listWebhookDeliveries(c *call) (list view.List[view.WebhookDelivery], err error) {
	hook, err := c.read().Webhook(c.caller.Scope, c.id())
	if err != nil {
		return list, err
	}
	return listPage(c, func(page store.Page) ([]*store.WebhookDelivery, error) {
		return c.read().WebhookDeliveries(hook, store.NoticeStatus(c.query.Get("status")), page)
	}, func(d *store.WebhookDelivery) string { return d.EventID }, plainly(view.WebhookDeliveryOf))
}
