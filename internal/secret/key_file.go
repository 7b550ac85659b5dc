package secret

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/unavez/unavez/internal/disk"
)

// KeyFile is the path of a master key's file.
//
// A rotation writes the next key beside it, commits the keyring under that key,
// and renames it into place. So whenever it stops, the key that opens the
// database is on disk, and Settle finds it.
type KeyFile string

// KeyFileIn returns the key file of a data folder.
func KeyFileIn(folder string) KeyFile { return KeyFile(filepath.Join(folder, "master.key")) }

func (f KeyFile) Read() (MasterKey, error) {
	text, err := os.ReadFile(string(f))
	if err != nil {
		return MasterKey{}, err
	}
	key, err := ParseMasterKey(string(text))
	if err != nil {
		return key, fmt.Errorf("%s: %w", f, err)
	}
	return key, nil
}

func (f KeyFile) Write(key MasterKey) error {
	return disk.Create(string(f), func(draft string) error { return os.WriteFile(draft, []byte(key.Encode()+"\n"), 0o600) })
}

func (f KeyFile) next() KeyFile { return f + ".next" }

// BeginRotation saves the next key, and keeps the old one, which older backups
// need, in a file whose name ends in suffix. It returns that file.
func (f KeyFile) BeginRotation(old, next MasterKey, suffix string) (KeyFile, error) {
	kept := f + KeyFile(".until-"+suffix)
	if err := kept.Write(old); err != nil {
		return "", err
	}
	return kept, f.next().Write(next)
}

// Settle finishes a rotation if the database's keyring shows that it committed.
// The caller keeps other writers away from the database meanwhile.
func (f KeyFile) Settle(wrapped []byte) error {
	if next, err := f.next().Read(); err != nil || !next.Opens(wrapped) {
		return nil
	}
	return disk.Rename(string(f.next()), string(f))
}

// Others returns the keys that rotations left beside the file.
func (f KeyFile) Others() (keys []MasterKey) {
	folder, name := filepath.Dir(string(f)), filepath.Base(string(f))
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed offers no keys
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), name+".") {
			continue
		}
		if key, err := KeyFile(filepath.Join(folder, entry.Name())).Read(); err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}
