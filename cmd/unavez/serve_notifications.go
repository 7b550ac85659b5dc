package main

import (
	"cmp"
	"errors"
	netmail "net/mail"
	"time"

	"github.com/unavez/unavez/internal/mail"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/webhook"
)

// webhookTimeout is the shortest that the Standard Webhooks specification advises.
const webhookTimeout = 15 * time.Second

type mailFlags struct {
	SMTPHost     string        `placeholder:"HOST" help:"Mail accepted documents to their buyers through this server."`
	SMTPPort     int           `default:"587" help:"Its port."`
	SMTPTLS      mail.Security `name:"smtp-tls" default:"auto" enum:"auto,starttls,implicit,none" help:"auto is implicit on port 465, none on loopback, and starttls elsewhere."`
	SMTPUser     string        `placeholder:"USER" help:"The login, if the server needs one."`
	SMTPPassword string        `placeholder:"PASSWORD" help:"Its password. Prefer the environment variable, which other users cannot see."`
	SMTPTimeout  time.Duration `placeholder:"DURATION" help:"The longest that sending one mail may take. By default, --sunat-timeout."`
	MailFrom     string        `placeholder:"ADDRESS" help:"The sender. Each company's name is shown beside it, unless it has a name of its own."`
	MailInTest   bool          `help:"Mail the test environment's documents too."`
}

func (n *node) addNotifications() error {
	n.Webhooks = &webhook.Service{Keyring: n.keyring, Guard: n.guard, Now: time.Now}
	queue := &webhook.Queue{
		DB: n.DB, View: n.View, Client: n.guard.Client(), Backoff: n.backoff, Metrics: n.metrics, Now: time.Now,
		// --sunat-timeout bounds how long a dead node holds any work.
		Timeout: min(webhookTimeout, n.flags.Sunat.SunatTimeout),
	}
	n.work(queue.Loop(), store.WebhooksDue)
	n.every(time.Minute, "purge of webhook deliveries", queue.Tidy)
	return n.addMail(n.flags.Mail)
}

func (n *node) addMail(flags mailFlags) error {
	if flags.SMTPHost == "" {
		if flags.MailFrom != "" || flags.SMTPUser != "" || flags.MailInTest {
			return errors.New("mail needs --smtp-host")
		}
		return nil
	}
	server := mail.Server{
		Host: flags.SMTPHost, Port: flags.SMTPPort, Security: flags.SMTPTLS,
		User: flags.SMTPUser, Password: flags.SMTPPassword, Timeout: cmp.Or(flags.SMTPTimeout, n.flags.Sunat.SunatTimeout),
	}
	if err := server.Check(); err != nil {
		return err
	}
	from, err := netmail.ParseAddress(flags.MailFrom)
	if err != nil {
		return errors.New("--mail-from must be one address, like comprobantes@example.com")
	}
	n.Issuing.MailIn = []store.Environment{store.Live}
	if flags.MailInTest {
		n.Issuing.MailIn = append(n.Issuing.MailIn, store.Test)
	}
	queue := &mail.Queue{DB: n.DB, View: n.View, Server: server, From: from, Backoff: n.backoff, Metrics: n.metrics, Log: n.log, Now: time.Now}
	n.work(queue.Loop(), store.MailDue)
	return nil
}
