package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/unavez/unavez/client"
)

type issueCommand struct {
	File       string        `arg:"" help:"The sale, as POST /v1/documents takes it."`
	URL        string        `required:"" placeholder:"URL" help:"The server, such as http://127.0.0.1:8080."`
	APIKey     string        `required:"" placeholder:"KEY" help:"An API key. Its variable keeps it out of the process list."`
	Out        string        `placeholder:"DIR" help:"Write the XML, the CDR and the PDF into this folder."`
	Format     client.Format `default:"a4" enum:"a4,ticket80,ticket58" help:"The PDF's paper: a4, ticket80 or ticket58."`
	ExternalID *string       `placeholder:"NAME" help:"Name the sale, in place of any external_id in the file."`
	Wait       time.Duration `default:"1m" help:"How long to wait for SUNAT's verdict."`
	Timeout    time.Duration `default:"2m" help:"How long to keep trying a server that does not answer."`
	State      string        `placeholder:"DIR" help:"Where to remember what was sent. By default, .unavez beside the file."`
}

func (issueCommand) Help() string {
	return `Prints the document's JSON. It remembers the request before sending it, so the same command again, even after a kill or days later, finds the same document. A file that holds another sale gets another document.

To issue an identical second sale on purpose, give it a name of its own: --external-id venta-1043.

Exit codes:

    0  accepted by SUNAT
    1  another failure, such as a folder that cannot be written
    2  the file or the request was refused; correct it and run again
    3  rejected by SUNAT
    4  issued, with no verdict yet; run again to go on waiting
    5  no answer from the server; run again to find out
    6  not issued, since it may repeat a sale that has a document
    7  the document has been cancelled`
}

const (
	exitRefused = iota + 2
	exitRejected
	exitPending
	exitNoAnswer
	exitAmbiguous
	exitCancelled
)

// exitError ends the program with its own code.
type exitError struct {
	error
	code int
}

func (e exitError) ExitCode() int { return e.code }

func exitf(code int, format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), code}
}

// tell speaks to the person, since standard output is for the document alone.
func tell(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (c *issueCommand) Validate() error {
	switch {
	case c.Wait < 0 || c.Timeout <= 0:
		return errors.New("--wait must be 0 or more, and --timeout above zero")
	case c.ExternalID != nil && strings.TrimSpace(*c.ExternalID) == "":
		return errors.New("--external-id is blank")
	}
	return nil
}

func (c *issueCommand) Run(ctx context.Context) error {
	server, err := client.New(c.URL, c.APIKey)
	if err != nil {
		return err
	}
	server.RetryFor = max(c.Timeout, c.Wait)
	server.OnRetry = func(err error, wait time.Duration) { tell("Trying again in %v: %v", wait.Round(time.Second), err) }
	file, err := readSaleFile(c.File, c.ExternalID)
	if err != nil {
		return exitf(exitRefused, "%s: %w", c.File, err)
	}
	if c.Out != "" {
		if err := os.MkdirAll(c.Out, 0o755); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	document, err := c.issue(ctx, server, file)
	if err != nil {
		return withExitCode(err)
	}
	return c.report(ctx, server, file, document)
}

// issue returns the file's document, which it makes only if there is none.
func (c *issueCommand) issue(ctx context.Context, server *client.Client, file *saleFile) (*client.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	memory, err := openSaleMemory(ctx, file.path, c.State)
	if err != nil {
		return nil, err
	}
	defer memory.close()
	return (&submission{server: server, file: file, memory: memory}).run(ctx)
}

func withExitCode(err error) error {
	if _, silent := errors.AsType[*client.NoAnswerError](err); silent {
		return exitf(exitNoAnswer, "%w\nRun the same command again, with the file as it is: it never issues twice.", err)
	}
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code != "" && refusal.Status < http.StatusInternalServerError {
		return exitError{err, exitRefused}
	}
	return err
}
