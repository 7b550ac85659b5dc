package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/unavez/unavez/internal/backup"
	"github.com/unavez/unavez/internal/store"
)

type copyCommand struct{ storageFlags }

const copiedText = `Copied everything in %[1]s to PostgreSQL.
Start each node with this --database, and with %[2]s in --master-key.
The SQLite file is kept, but unavez refuses it from now on: using both would repeat numbers.
`

func (c *copyCommand) Run(ctx context.Context) error {
	if c.Database == "" {
		return errors.New("give the URL of an empty PostgreSQL database in --database")
	}
	if err := c.prepareSource(ctx); err != nil {
		return err
	}
	target, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer target.Close()
	err = backup.MoveToPostgres(ctx, c.Data, target, func(table string, rows int64) {
		fmt.Fprintf(os.Stderr, "%s: %d rows\n", table, rows)
	})
	if err != nil {
		return err
	}
	key := "the same key"
	if c.MasterKey == "" {
		key = "the text of " + string(c.keyFile())
	}
	fmt.Printf(copiedText, c.Data, key)
	return nil
}

// prepareSource migrates the SQLite database, and proves that its master key is at hand.
func (c *copyCommand) prepareSource(ctx context.Context) error {
	if err := c.checkFolder(); err != nil {
		return err
	}
	source, err := store.Open(ctx, c.Data, "")
	if err != nil {
		return err
	}
	_, err = storageFlags{Data: c.Data, MasterKey: c.MasterKey}.keyring(source)
	return errors.Join(err, source.Close())
}
