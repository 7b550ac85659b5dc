package main

import (
	"context"
	"time"

	"github.com/unavez/unavez/internal/store"
)

type operatorCommands struct {
	Verify          verifyCommand          `cmd:"" help:"Audit the database, while serving. Exits 0 only if it is sound."`
	Backup          backupCommand          `cmd:"" help:"Save the SQLite database in a new file, while serving."`
	Restore         restoreCommand         `cmd:"" help:"Replace the SQLite database with a backup, and pause live series."`
	MarkRestored    markRestoredCommand    `cmd:"" help:"Make safe a database that another tool restored, such as pg_restore."`
	RotateMasterKey rotateMasterKeyCommand `cmd:"" help:"Change the master key, while serving."`
	CopyToPostgres  copyCommand            `cmd:"" help:"Copy the SQLite database in --data to the empty PostgreSQL in --database."`
}

func (n *node) addGauges() error {
	return n.metrics.AddGauges(func(environment store.Environment) (store.Gauges, error) {
		return n.DB.Read(context.Background()).Gauges(environment)
	}, time.Now)
}
