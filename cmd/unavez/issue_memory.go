package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/unavez/unavez/internal/disk"
)

// saleRecord is what the issue command remembers of one sale. It names no server:
// one server has many URLs, and each can say for itself if it has the sale.
type saleRecord struct {
	ExternalID string `json:"external_id"`
	Key        string `json:"idempotency_key"`
	Request    string `json:"request"`
	// After is the rejected document that the external id had before this request.
	After string `json:"after,omitzero"`
	// Documents are those that the person was told of, one for each server and environment.
	Documents []string `json:"documents,omitzero"`
	// Held is the meaning of a sale that was turned away for having this one's external id.
	Held string `json:"held,omitzero"`
}

// holds reports whether the file still has the record's sale.
func (r *saleRecord) holds(file *saleFile) bool {
	return meaningOf([]byte(r.Request)) == meaningOf(file.request(r.ExternalID, r.After))
}

// saleMemory is the folder of one file's records, locked against other runs.
type saleMemory struct {
	folder string
	lock   *flock.Flock
}

func openSaleMemory(ctx context.Context, filePath, stateFolder string) (*saleMemory, error) {
	parent, name := filepath.Split(filePath)
	folder := filepath.Join(parent, ".unavez", name)
	if stateFolder != "" {
		folder = filepath.Join(stateFolder, digestOf([]byte(parent)), name)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("%w; choose a folder that can be written with --state, and give the same one every time", err)
	}
	m := &saleMemory{folder, flock.New(filepath.Join(folder, "lock"))}
	const lockPoll = 20 * time.Millisecond
	if _, err := m.lock.TryLockContext(ctx, lockPoll); ctx.Err() != nil {
		return nil, exitf(exitNoAnswer, "another run is still sending %s. Run the same command again", name)
	} else if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *saleMemory) close() { _ = m.lock.Unlock() } // the lock ends with the process anyway

// load returns nil for a slot that was never saved.
func (m *saleMemory) load(slot string) (*saleRecord, error) {
	path := filepath.Join(m.folder, slot+".json")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	record := &saleRecord{}
	if json.Unmarshal(text, record) != nil || record.ExternalID == "" || record.Key == "" {
		return nil, fmt.Errorf("%s is damaged, so the sale may have a document already. Look in the dashboard; if it has none, delete that file", path)
	}
	return record, nil
}

func (m *saleMemory) save(slot string, record *saleRecord) error {
	text, err := json.Marshal(record, jsontext.Multiline(true))
	if err != nil {
		return err
	}
	if err := disk.Replace(filepath.Join(m.folder, slot+".json"), text, 0o600); err != nil {
		return err
	}
	// The folders just made above it must outlive a power cut too.
	for _, up := range []string{"..", "../..", "../../.."} {
		_ = disk.SyncFolder(filepath.Join(m.folder, up)) // one that we may not read is not of our making
	}
	return nil
}
