package view

import (
	"time"

	"github.com/unavez/unavez/internal/store"
)

// Mail is a document on its way to its buyer.
type Mail struct {
	To            string             `json:"to"`
	Status        store.NoticeStatus `json:"status" enum:"pending,delivered,failed" doc:"delivered means that the mail server took it."`
	AttemptCount  int                `json:"attempt_count"`
	Error         *string            `json:"error" doc:"Why the last attempt failed."`
	NextAttemptAt *time.Time         `json:"next_attempt_at" doc:"Later than this if the mail server is down."`
	UpdatedAt     time.Time          `json:"updated_at"`
}

func MailOf(d *store.Document, m *store.Mail) Mail {
	return Mail{
		To: d.MailTo, Status: m.Status, AttemptCount: m.Attempts, Error: orNull(m.Error),
		NextAttemptAt: orNull(instant(m.NextAttemptAt)), UpdatedAt: instant(m.UpdatedAt),
	}
}
