package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/unavez/unavez/internal/audit"
)

type verifyCommand struct{ storageFlags }

const progressInterval = 2 * time.Second

func (c *verifyCommand) Run(ctx context.Context) error {
	db, err := c.openUsed(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	faults := 0
	run := &audit.Audit{DB: db, Found: func(fault audit.Fault) {
		faults++
		fmt.Println(fault)
	}}
	if err := runWithProgress(ctx, run); err != nil {
		return fmt.Errorf("the audit could not finish: %w", err)
	}
	if faults > 0 {
		return fmt.Errorf("the database is not sound; faults found: %d", faults)
	}
	fmt.Println("The database is sound.")
	return nil
}

func runWithProgress(ctx context.Context, run *audit.Audit) error {
	show := func() {
		checked, total := run.Progress()
		fmt.Fprintf(os.Stderr, "Checked %d of %d documents.\n", checked, total)
	}
	finished := make(chan error, 1)
	go func() { finished <- run.Run(ctx) }()
	for ticks := time.Tick(progressInterval); ; show() {
		select {
		case err := <-finished:
			show()
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-ticks:
		}
	}
}
