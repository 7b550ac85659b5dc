package client

import (
	"context"
	"errors"
	"mime"
	"net/url"
	"path/filepath"
	"strings"
)

// File is a download.
type File struct {
	// Name is SUNAT's name for the file. It holds no folder, so it is safe to join to a path.
	Name    string
	Content []byte
}

// Format is the paper that a PDF is made for.
type Format string

const (
	A4       Format = "a4"
	Ticket80 Format = "ticket80"
	Ticket58 Format = "ticket58"
)

// XML downloads a document's signed XML.
func (c *Client) XML(ctx context.Context, id string) (*File, error) {
	return c.download(ctx, documentPath(id)+"/xml")
}

// CDR downloads SUNAT's answer, a ZIP. Unless Sunat.HasCDR is set, the error is CDRNotAvailable.
func (c *Client) CDR(ctx context.Context, id string) (*File, error) {
	return c.download(ctx, documentPath(id)+"/cdr")
}

// CancellationCDR downloads SUNAT's answer to a document's cancellation.
func (c *Client) CancellationCDR(ctx context.Context, id string) (*File, error) {
	return c.download(ctx, documentPath(id)+"/cancellation/cdr")
}

// PDF downloads a document's printed form.
func (c *Client) PDF(ctx context.Context, id string, format Format) (*File, error) {
	return c.download(ctx, documentPath(id)+"/pdf?format="+url.QueryEscape(string(format)))
}

func (c *Client) download(ctx context.Context, path string) (*File, error) {
	answer, err := c.get(ctx, path)
	if err != nil {
		return nil, err
	}
	_, parameters, _ := mime.ParseMediaType(answer.header.Get("Content-Disposition")) // a broken header gives no name
	name := parameters["filename"]
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || strings.HasPrefix(name, ".") {
		return nil, errors.New("the download has no plain file name; check the server's URL")
	}
	return &File{Name: name, Content: answer.body}, nil
}
