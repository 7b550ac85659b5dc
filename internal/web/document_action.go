package web

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/internal/delivery"
	"github.com/unavez/unavez/internal/idempotency"
	"github.com/unavez/unavez/internal/receipt"
	"github.com/unavez/unavez/internal/store"
)

func showCancel(v *visit, d *store.Document) error {
	return render(v, "cancel", "Anular "+d.Label(), d)
}

func cancelDocument(v *visit, d *store.Document) error {
	wanted := delivery.Cancellation{Reason: v.Form.text("/reason")}
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Delivery.Cancel(claim, d.ID, bodyOf(v.Form, wanted))
	}, documentPath(d.ID), cancelAsked, withDocument(showCancel))
}

func showSettle(v *visit, d *store.Document) error {
	return render(v, "settle", "Resultado de "+d.Label(), d)
}

func settleDocument(v *visit, d *store.Document) error {
	wanted := delivery.Settlement{Status: receipt.Status(v.Form.text("/status")), Reason: v.Form.text("/reason")}
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Delivery.Settle(claim, d.ID, bodyOf(v.Form, wanted))
	}, documentPath(d.ID), saved, withDocument(showSettle))
}

func retryDocument(v *visit, d *store.Document) error {
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Delivery.Retry(claim, d.ID)
	}, documentPath(d.ID), retried, withDocument(showDocument))
}

func retryCompany(v *visit) error {
	return v.submit(func(claim *idempotency.Claim) (jsontext.Value, error) {
		return v.Delivery.RetryCompany(claim, v.Company.ID)
	}, companyPath(v.Company.ID)+"/credenciales", retried, editCredentials)
}
