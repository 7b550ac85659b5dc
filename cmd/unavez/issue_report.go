package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/unavez/unavez/client"
	"github.com/unavez/unavez/internal/disk"
)

// report waits for the verdict, prints the document and writes its files.
func (c *issueCommand) report(ctx context.Context, server *client.Client, file *saleFile, document *client.Document) error {
	document, err := c.await(ctx, server, document)
	if err != nil {
		return withExitCode(err)
	}
	text := jsontext.Value(document.JSON)
	if err := text.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	if _, err := fmt.Printf("%s\n", text); err != nil {
		return err
	}
	if c.Out != "" {
		if err := c.writeFiles(ctx, server, file, document); err != nil {
			return fmt.Errorf("%s is %s, but its files were not all written: %v", document.Label(), document.Status, err)
		}
	}
	return exitForVerdict(document)
}

// await returns the document as it stands once it is settled or --wait has passed.
func (c *issueCommand) await(ctx context.Context, server *client.Client, document *client.Document) (*client.Document, error) {
	patience, cancel := context.WithTimeout(ctx, c.Wait)
	defer cancel()
	if settled, err := server.Wait(patience, document.ID); err == nil {
		return settled, nil
	}
	ctx, cancel = context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	return server.Document(ctx, document.ID)
}

func (c *issueCommand) writeFiles(ctx context.Context, server *client.Client, sale *saleFile, document *client.Document) error {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	memory, err := openSaleMemory(ctx, sale.path, c.State)
	if err != nil {
		return err
	}
	defer memory.close()
	xml, err := server.XML(ctx, document.ID)
	if err != nil {
		return err
	}
	// Test and live documents share their file names, and one must not overwrite the other.
	if old, err := os.ReadFile(filepath.Join(c.Out, xml.Name)); err == nil && !bytes.Contains(old, []byte(document.Hash)) {
		return fmt.Errorf("%s in %s is another document's, perhaps of another environment; choose another --out", xml.Name, c.Out)
	}
	pdf, err := server.PDF(ctx, document.ID, c.Format)
	if err != nil {
		return err
	}
	files := []*client.File{xml, pdf}
	if document.Sunat.HasCDR {
		cdr, err := server.CDR(ctx, document.ID)
		if err != nil {
			return err
		}
		files = append(files, cdr)
	}
	for _, file := range files {
		path := filepath.Join(c.Out, file.Name)
		if err := disk.Replace(path, file.Content, 0o644); err != nil {
			return err
		}
		tell("Wrote %s", path)
	}
	return nil
}

func exitForVerdict(document *client.Document) error {
	if document.Attention != nil {
		tell("Needs attention (%s): %s", document.Attention.Code, document.Attention.Detail)
	}
	switch document.Status {
	case client.Accepted:
		tell("%s is accepted.", document.Label())
		for _, observation := range document.Sunat.Observations {
			tell("SUNAT observes: %s", observation)
		}
		return nil
	case client.Rejected:
		return exitf(exitRejected, "%s is rejected: %s %s\nTo issue the sale again, correct the file and set \"replaces_document_id\": %q in it",
			document.Label(), document.Sunat.Code, document.Sunat.Message, document.ID)
	case client.Cancelling, client.Cancelled:
		return exitf(exitCancelled, "%s is %s", document.Label(), document.Status)
	default:
		return exitf(exitPending, "%s is issued and has no verdict yet. The server goes on trying SUNAT; run the same command again to see", document.Label())
	}
}

func describeDocument(d *client.Document) string {
	return fmt.Sprintf("%s for %s %s (%s, %s)", d.Label(), d.Currency, d.Totals.Payable, d.Environment, d.ID)
}
