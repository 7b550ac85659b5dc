package main

import (
	"context"
	"net/url"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/unavez/unavez/internal/secret"
)

// newDatabase creates an empty database, and returns the settings that lead a server to it.
func (l *lab) newDatabase() ([]string, error) {
	server := os.Getenv("UNAVEZ_TEST_POSTGRES")
	if server == "" {
		return nil, errUnavailable
	}
	ctx := context.Background()
	admin, err := pgx.Connect(ctx, server)
	if err != nil {
		return nil, err
	}
	defer admin.Close(ctx)
	address, err := url.Parse(server)
	if err != nil {
		return nil, err
	}
	address.Path = "bench_" + strings.ToLower(freshName())
	_, err = admin.Exec(ctx, "CREATE DATABASE "+address.Path)
	return []string{"UNAVEZ_DATABASE=" + address.String(), "UNAVEZ_MASTER_KEY=" + secret.NewMasterKey().Encode()}, err
}
