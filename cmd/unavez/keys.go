package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/unavez/unavez/internal/account"
	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/store"
	"github.com/unavez/unavez/internal/view"
)

type keysCommand struct {
	storageFlags

	Create createKeyCommand `cmd:"" help:"Create an API key and print it. The database and the account are created if needed."`
	List   listKeysCommand  `cmd:"" help:"List the API keys of every account."`
	Revoke revokeKeyCommand `cmd:"" help:"Revoke an API key. It stops working within a second."`
}

type createKeyCommand struct {
	Env      store.Environment `required:"" enum:"test,live" placeholder:"test|live" help:"test is answered by the simulator, live by SUNAT."`
	Account  string            `default:"default" help:"The account that the key belongs to."`
	Dialect  store.Dialect     `default:"standard" enum:"standard,alternate" help:"The idempotency contract that it speaks: standard or alternate."`
	Company  *string           `placeholder:"ID" help:"Limit the key to one company."`
	ReadOnly bool              `help:"Refuse every write."`
}

var accountName = regexp.MustCompile(`^[\pL\pN][\pL\pN ._@-]{0,63}$`)

func (c *createKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	name := strings.TrimSpace(c.Account)
	if !accountName.MatchString(name) {
		return errors.New("an account's name has 1 to 64 letters, digits, spaces and . _ @ -")
	}
	wanted := account.NewKey{Dialect: c.Dialect, ReadOnly: c.ReadOnly}
	if c.Company != nil {
		// An unset shell variable must not yield a key to every company.
		if wanted.CompanyID = strings.TrimSpace(*c.Company); wanted.CompanyID == "" {
			return errors.New("--company is empty: give a company's id, or leave the flag out for a key to the whole account")
		}
	}
	db, err := keys.open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	accounts := &account.Service{DB: db, Now: time.Now}
	var created view.APIKey
	err = db.Write(func(tx *store.Tx) (err error) {
		created, err = accounts.AddKey(tx, store.TenantOf(name, c.Env), input.Body[account.NewKey]{Value: wanted})
		return err
	})
	if err == nil {
		fmt.Println(created.Key)
	}
	return err
}

type listKeysCommand struct{}

func (listKeysCommand) Run(ctx context.Context, keys *keysCommand) error {
	db, err := keys.openExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	all, err := db.Read(ctx).EveryAPIKey()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tENDS IN\tACCOUNT\tENV\tDIALECT\tCOMPANY\tACCESS\tCREATED")
	for _, key := range all {
		access := "write"
		if !key.RevokedAt.IsZero() {
			access = "revoked"
		} else if key.ReadOnly {
			access = "read-only"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", key.ID, key.Hint, key.Tenant.Account(), key.Tenant.Environment(),
			key.Dialect, cmp.Or(key.CompanyID, "all"), access, key.CreatedAt.Format(time.RFC3339))
	}
	return table.Flush()
}

type revokeKeyCommand struct {
	Key string `arg:"" name:"key-or-id" help:"The key itself, or its id from keys list."`
}

func (c *revokeKeyCommand) Run(ctx context.Context, keys *keysCommand) error {
	db, err := keys.openExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	key, err := findKey(db.Read(ctx), c.Key)
	if err != nil {
		return err
	}
	if err := db.Write(func(tx *store.Tx) error { return tx.RevokeAPIKey(key, time.Now()) }); err != nil {
		return err
	}
	fmt.Println("Revoked", key.ID)
	return nil
}

func findKey(q store.Queries, keyOrID string) (key *store.APIKey, err error) {
	if keyOrID = strings.TrimSpace(keyOrID); store.IsID(keyOrID) {
		key, err = q.APIKey(keyOrID)
	} else {
		key, err = q.APIKeyByHash(account.HashKey(keyOrID))
	}
	if err == nil && key == nil {
		err = errors.New("there is no such API key; unavez keys list shows their ids")
	}
	return key, err
}
