// Command unavez issues Peru's electronic receipts to SUNAT exactly once.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/unavez/unavez/internal/sign"
)

// release is set by the release build. Other builds take their version from Go.
var release string

type commands struct {
	Serve     serveCommand     `cmd:"" help:"Run the API, the workers and the dashboard."`
	Keys      keysCommand      `cmd:"" help:"Create, list and revoke API keys."`
	Simulator simulatorCommand `cmd:"" help:"Run the simulated SUNAT alone, for any SOAP client."`
	Issue     issueCommand     `cmd:"" help:"Issue the sale in a JSON file, once however often it is run."`
	Dashboard dashboardCommand `cmd:"" help:"Print a link that signs in to the dashboard once."`

	Verify          verifyCommand          `cmd:"" help:"Audit the database, while serving. Exits 0 only if it is sound."`
	Backup          backupCommand          `cmd:"" help:"Save the SQLite database in a new file, while serving."`
	Restore         restoreCommand         `cmd:"" help:"Replace the SQLite database with a backup, and pause live series."`
	MarkRestored    markRestoredCommand    `cmd:"" help:"Make safe a database that another tool restored, such as pg_restore."`
	RotateMasterKey rotateMasterKeyCommand `cmd:"" help:"Change the master key, while serving."`
	CopyToPostgres  copyCommand            `cmd:"" help:"Copy the SQLite database in --data to the empty PostgreSQL in --database."`

	Version kong.VersionFlag `env:"-" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once, which loses nothing.
	context.AfterFunc(ctx, stop)
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := kong.Parse(&commands{},
		kong.Name("unavez"),
		kong.Description("Issues Peru's electronic receipts to SUNAT exactly once. Start with: unavez serve"),
		kong.DefaultEnvars("UNAVEZ"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": "unavez " + version() + " (signs with " + sign.Backend() + ")"},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	command.FatalIfErrorf(command.Run())
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && release == "" {
		return build.Main.Version
	}
	return release
}
