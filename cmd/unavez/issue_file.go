package main

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unavez/unavez/internal/input"
	"github.com/unavez/unavez/internal/receipt"
)

// maxSaleFile leaves room for the server's largest body, indented and in UTF-16.
const maxSaleFile = 8 << 20

// saleFile is the sale that the issue command was given.
type saleFile struct {
	// path is absolute and has no links, so it is the same from any working folder.
	path string
	sale receipt.Sale
	// externalID is empty unless the person named the sale.
	externalID string
	// properties are as written, so that the server judges what the person wrote.
	properties map[string]jsontext.Value
	meaning    string
}

func readSaleFile(name string, externalID *string) (*saleFile, error) {
	path, raw, err := readOrdinaryFile(name)
	if err != nil {
		return nil, err
	}
	decoded, err := input.Decode[receipt.Sale](raw)
	if err != nil {
		return nil, err
	}
	f := &saleFile{path: path, sale: decoded.Value, meaning: meaningOf(raw)}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || json.Unmarshal(text, &f.properties) != nil || f.properties == nil {
		return nil, errors.New("the file must hold one sale, as a JSON object in { }")
	}
	if externalID == nil {
		externalID = f.sale.ExternalID
	}
	if externalID != nil {
		f.externalID = strings.TrimSpace(*externalID)
	}
	if written, given := f.properties["external_id"]; f.externalID == "" && given && written.Kind() != 'n' {
		return nil, errors.New("/external_id: Give text in double quotes that is not blank, or leave it out")
	}
	return f, nil
}

func readOrdinaryFile(name string) (path string, content []byte, err error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "", nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return "", nil, errors.New("give an ordinary file, since what was sent is remembered by its name")
	case info.Size() > maxSaleFile:
		return "", nil, fmt.Errorf("a sale's file may have at most %d MiB", maxSaleFile>>20)
	}
	if path, err = filepath.Abs(name); err != nil {
		return "", nil, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", nil, err
	}
	content, err = os.ReadFile(path)
	return path, content, err
}

// request returns the bytes to send. A named sale says which rejected document it corrects.
func (f *saleFile) request(externalID, rejectedID string) []byte {
	properties := maps.Clone(f.properties)
	properties["external_id"], _ = jsontext.AppendQuote(nil, externalID) // invalid UTF-8 becomes U+FFFD
	if f.externalID != "" && rejectedID != "" && f.sale.ReplacesDocumentID == "" {
		properties["replaces_document_id"], _ = jsontext.AppendQuote(nil, rejectedID)
	}
	body, _ := json.Marshal(properties, json.Deterministic(true)) // values that were read as JSON can be written
	return body
}

// meaningOf is the same for two texts of one sale, whatever their encoding, spacing,
// order, letter case of codes, spelling of numbers and external_id.
func meaningOf(text []byte) string {
	decoded, _ := input.Decode[receipt.Sale](text) // broken JSON has no sale's meaning
	decoded.Value.Normalize()
	decoded.Value.ExternalID = nil
	canonical, _ := json.Marshal(&decoded.Value, jsontext.AllowInvalidUTF8(true))
	for _, problem := range decoded.Unread {
		canonical = append(canonical, problem.Pointer...)
	}
	return digestOf(canonical)
}

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}
