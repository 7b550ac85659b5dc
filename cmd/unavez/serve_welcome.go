package main

import (
	"context"
	"fmt"
	"time"

	"github.com/unavez/unavez/internal/web"
)

const firstSale = `{"type":"factura","customer":{"id_type":"ruc","id_number":"20000000001","name":"CLIENTE DE PRUEBA S.A.C."},` +
	`"lines":[{"description":"Servicio de prueba","quantity":1,"unit_price":"118.00"}]}`

const firstRunText = `
This is a new database. It has a demo company and this test key, shown only now:

  %[1]s

Issue a factura to the built-in simulator. Paste it twice: you get the same one.

  curl -s %[2]s/v1/documents -H 'Authorization: Bearer %[1]s' -H 'Idempotency-Key: first-sale' -d '%[3]s'

Dashboard: %[4]s
API reference: %[2]s/docs

`

// welcome sets up an empty database, and prints where the node listens as its last line.
func (n *node) welcome(ctx context.Context, localURL string) error {
	if n.flags.Role != workerOnly {
		key, err := n.Accounts.SetUpIfEmpty(ctx)
		if err != nil {
			return err
		}
		if key != nil {
			fmt.Printf(firstRunText, key.Key, localURL, firstSale, n.dashboardLink(key.ID))
		}
	}
	fmt.Println("unavez is listening on", localURL)
	return nil
}

// firstLinkLife leaves time to try the curl line first.
const firstLinkLife = time.Hour

// dashboardLink returns a link that signs in once with an API key. It cannot fail, because
// the first run has only this chance to show the key, which signs in too.
func (n *node) dashboardLink(keyID string) string {
	link, err := web.NewLink(n.DB, n.View.PublicURL, keyID, time.Now(), firstLinkLife)
	if err != nil {
		n.log.Error("making a sign-in link", "error", err)
		return n.View.PublicURL + "/"
	}
	return link
}
