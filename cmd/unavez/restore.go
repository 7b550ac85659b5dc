package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/unavez/unavez/internal/backup"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

type restoreCommand struct {
	File string `arg:"" help:"A file that unavez backup made."`
	storageFlags
	OldMasterKey string `placeholder:"BASE64" help:"The master key of the backup's day, if it has been rotated since."`
}

func (c *restoreCommand) Run(ctx context.Context) error {
	if c.Database != "" {
		return errors.New("restore is for SQLite: restore PostgreSQL with its own tools, and run unavez mark-restored before starting any node")
	}
	keys, err := c.keys()
	if err != nil {
		return err
	}
	done, err := backup.Restore{Folder: c.Data, Keys: keys, Now: time.Now}.From(ctx, c.File)
	if errors.Is(err, secret.ErrWrongMasterKey) {
		return fmt.Errorf("nothing was restored, because the master key that the backup was made with is not at hand: "+
			"copy its file to %s, or give it in --master-key (in --old-master-key if it has been rotated since)", c.keyFile())
	} else if err != nil {
		return err
	}
	fmt.Printf("Restored %s into %s.\n", c.File, c.Data)
	if done.Kept != "" {
		fmt.Printf("The database that it replaced is kept as %s.\n", done.Kept)
	}
	if done.CaughtUp {
		fmt.Println("Every series was moved past the numbers that it had used there.")
	}
	if c.MasterKey != "" {
		fmt.Println("The master key was not saved: give the server the same --master-key.")
	}
	return printAftermath(done.Aftermath)
}

// keys returns the server's master key and then any earlier ones, or none if the server has none.
func (c *restoreCommand) keys() ([]secret.MasterKey, error) {
	current, err := c.keyFile().Read()
	if c.MasterKey != "" {
		current, err = secret.ParseMasterKey(c.MasterKey)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	keys := append([]secret.MasterKey{current}, c.keyFile().Others()...)
	if c.OldMasterKey == "" {
		return keys, nil
	}
	old, err := secret.ParseMasterKey(c.OldMasterKey)
	return append(keys, old), err
}

type markRestoredCommand struct{ storageFlags }

func (c *markRestoredCommand) Run(ctx context.Context) error {
	db, err := c.openUsed(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	aftermath, err := backup.MarkRestored(db, nil, time.Now())
	if err != nil {
		return err
	}
	fmt.Println("The database is marked as restored. Nodes may start now.")
	return printAftermath(aftermath)
}

const aftermathText = `
Everything since the backup is gone from this database. Its newest document: %s.

  Sales        Later documents are still valid, and SUNAT and buyers may hold them. Do
               not post those sales again: their Idempotency-Key and external_id are
               forgotten, so each would get a second receipt. Reconcile them by comparing
               your own records with SUNAT's list in SOL, and report by hand any it lacks.
  Keys         Later API keys, companies, credentials and webhooks must be made again.
  Revocations  A key revoked since then works again. Check unavez keys list now.
  Events       A feed cursor from after the backup is refused: read from the start.

Unsettled documents and summaries count as uncertain, and are reconciled with SUNAT.
`

const resumeText = `
These live series are paused. For each, find the last number that was really issued, and
send {"type", "series", "next_number"}, one past it, to POST /v1/companies/{id}/series.
`

func printAftermath(a backup.Aftermath) error {
	newest := "none"
	if !a.NewestDocument.IsZero() {
		newest = a.NewestDocument.Format(time.RFC3339)
	}
	fmt.Printf(aftermathText, newest)
	return errors.Join(printSeries(resumeText, a.Paused),
		printSeries("\nThese series are younger than the backup. Create them again at these numbers.\n", a.Lost))
}

func printSeries(heading string, list []*store.OwnedSeries) error {
	if len(list) == 0 {
		return nil
	}
	fmt.Println(heading)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  ACCOUNT\tENV\tRUC\tCOMPANY\tTYPE\tSERIES\tNEXT NUMBER")
	for _, s := range list {
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\t%s\t%d\n", s.Tenant.Account(), s.Tenant.Environment(), s.RUC, s.CompanyID, s.Type, s.Name, s.NextNumber)
	}
	return table.Flush()
}
