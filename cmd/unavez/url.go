package main

import (
	"errors"
	"net/url"
	"strings"
)

// origin is a URL that a path may be appended to. The pages cannot be served under a prefix.
type origin string

// UnmarshalText takes an empty text for no origin.
func (o *origin) UnmarshalText(text []byte) error {
	trimmed := strings.TrimRight(strings.TrimSpace(string(text)), "/")
	_, host, _ := strings.Cut(trimmed, "://")
	if trimmed != "" && (!isWebURL(trimmed) || strings.ContainsAny(host, "/?#")) {
		return errors.New("give an address like https://receipts.example.com, with no path")
	}
	*o = origin(trimmed)
	return nil
}

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
