package web

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
	"github.com/unavez/unavez/internal/webhook"
)

const webhooksPath = "/panel/webhooks"

func listWebhooks(v *visit) error {
	hooks, err := listPage(v, func(page store.Page) ([]*store.Webhook, error) {
		return v.read().Webhooks(v.Caller.Scope, page)
	}, func(hook *store.Webhook) string { return hook.ID })
	if err != nil {
		return err
	}
	return render(v, "webhooks", "Webhooks", hooks)
}

type webhookPage struct {
	Hook view.Webhook
	listing[*store.WebhookDelivery]
}

func showWebhook(v *visit) error { return v.renderWebhook(v.id(), "") }

// renderWebhook also shows a secret just made, which a redirect would have to carry.
func (v *visit) renderWebhook(id, secret string) error {
	hook, err := v.read().Webhook(v.Caller.Scope, id)
	if err != nil {
		return err
	}
	p := webhookPage{Hook: view.WebhookOf(hook)}
	p.Hook.Secret = secret
	p.listing, err = listPage(v, func(page store.Page) ([]*store.WebhookDelivery, error) {
		return v.read().WebhookDeliveries(hook, "", page)
	}, func(d *store.WebhookDelivery) string { return d.EventID })
	if err != nil {
		return err
	}
	if p.Older != "" {
		p.Older = webhooksPath + "/" + id + p.Older
	}
	return render(v, "webhook", "Webhook", p)
}

func (v *visit) revealSecret(run change, again handler) error {
	got, err := once[view.Webhook](v, run)
	if err != nil {
		return v.orAgain(err, again)
	}
	return v.renderWebhook(got.value.ID, got.value.Secret)
}

func createWebhook(v *visit) error {
	f := v.Form
	wanted := webhook.NewWebhook{URL: f.text("/url"), CompanyID: f.text("/company_id")}
	for _, event := range receipt.Changes {
		if f.checked(string(event)) {
			wanted.Events = append(wanted.Events, event)
		}
	}
	return v.revealSecret(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Webhooks.Create(claim, bodyOf(f, wanted))
	}, listWebhooks)
}

func rotateWebhook(v *visit) error {
	var wanted webhook.Rotation
	if v.Form.checked("leaked") {
		wanted.OverlapSeconds = new(int64)
	}
	return v.revealSecret(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Webhooks.RotateSecret(claim, v.id(), bodyOf(v.Form, wanted))
	}, showWebhook)
}

func redeliverEvent(v *visit) error {
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Webhooks.Redeliver(claim, v.id(), v.request.PathValue("event"))
	}, webhooksPath+"/"+v.id(), retried, showWebhook)
}

func deleteWebhook(v *visit) error {
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Webhooks.Delete(claim, v.id())
	}, webhooksPath, deleted, showWebhook)
}
