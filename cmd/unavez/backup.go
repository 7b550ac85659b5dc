package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/unavez/unavez/internal/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The file to create."`
	storageFlags
}

const backupText = `Saved the database in %s.

The master key is not in the backup, and without it the backup cannot be restored.
Keep a copy of %s, in another place than the backups.
The backup holds your buyers' names and purchases unencrypted: keep it private.
`

func (c *backupCommand) Run(ctx context.Context) error {
	if c.Database != "" {
		return errors.New("backup is for SQLite: back PostgreSQL up with pg_dump or WAL archiving, and keep a copy of the master key")
	}
	if err := c.checkFolder(); err != nil {
		return err
	}
	if err := backup.Write(ctx, c.Data, c.File); err != nil {
		return err
	}
	key := "the key that the server gets in --master-key"
	if _, err := c.keyFile().Read(); err == nil && c.MasterKey == "" {
		key = string(c.keyFile())
	}
	fmt.Printf(backupText, c.File, key)
	return nil
}
