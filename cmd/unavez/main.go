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
	clientCommands
	dashboardCommands
	operatorCommands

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
