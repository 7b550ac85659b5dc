package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/web"
)

type dashboardCommand struct {
	storageFlags
	Key       *string           `arg:"" optional:"" name:"key-or-id" help:"The API key whose rights the link gives, or its id from keys list. By default, the oldest that may do everything in --account and --env."`
	Account   string            `default:"default" help:"The account to sign in to."`
	Env       store.Environment `default:"test" enum:"test,live" help:"The environment to sign in to: test or live."`
	PublicURL origin            `default:"http://127.0.0.1:8080" placeholder:"URL" help:"Where the browser reaches the server (default ${default})."`
	ValidFor  time.Duration     `default:"15m" help:"How long the link works if nobody uses it."`
}

func (c *dashboardCommand) Validate() error {
	if c.ValidFor <= 0 {
		return errors.New("--valid-for must be above zero")
	}
	return nil
}

func (c *dashboardCommand) Run(ctx context.Context) error {
	db, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	key, err := c.key(db.Read(ctx))
	if err != nil {
		return err
	}
	link, err := web.NewLink(db, string(c.PublicURL), key.ID, time.Now(), c.ValidFor)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Signs in once, within %s, to %s with %s.\n", c.ValidFor, key.Tenant, key.ID)
	fmt.Println(link)
	return nil
}

func (c *dashboardCommand) key(q store.Queries) (*store.APIKey, error) {
	if c.Key != nil {
		key, err := findKey(q, *c.Key)
		if err == nil && !key.RevokedAt.IsZero() {
			err = errors.New("that API key is revoked; unavez keys list shows the others")
		}
		return key, err
	}
	keys, err := q.EveryAPIKey()
	if err != nil {
		return nil, err
	}
	whole := store.Scope{Tenant: store.TenantOf(strings.TrimSpace(c.Account), c.Env)}
	i := slices.IndexFunc(keys, func(key *store.APIKey) bool { return key.Scope == whole && !key.ReadOnly && key.RevokedAt.IsZero() })
	if i < 0 {
		return nil, fmt.Errorf("account %q has no %s key that may do everything: make one with unavez keys create, or name a key", c.Account, c.Env)
	}
	return keys[i], nil
}
