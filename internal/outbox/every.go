package outbox

import (
	"context"
	"log/slog"
	"time"
)

// Every runs a chore now and then at each interval, until ctx ends.
func Every(ctx context.Context, interval time.Duration, log *slog.Logger, name string, chore Job) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		report(ctx, log, name, chore(ctx))
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func report(ctx context.Context, log *slog.Logger, name string, err error) {
	if err != nil && ctx.Err() == nil {
		log.Error("background work failed and will be tried again", "work", name, "error", err)
	}
}
