package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/unavez/unavez/internal/disk"
	"github.com/unavez/unavez/internal/secret"
	"github.com/unavez/unavez/internal/store"
)

// Restore puts a backup in a data folder, under a running server too.
//
// The backup is checked, migrated and marked as restored in a copy, and that copy
// replaces the database in one transaction. So no crash and no server ever sees
// the old numbers without the pauses.
type Restore struct {
	Folder string
	// Keys may each open the backup. The first is the one that the server uses.
	Keys []secret.MasterKey
	Now  func() time.Time
}

// Restored is the outcome of a restore.
type Restored struct {
	Aftermath
	// Kept is where the replaced database now is, if there was one.
	Kept string
	// CaughtUp says that its series could be read, and so were followed.
	CaughtUp bool
}

// Stamp is an instant as part of a file's name.
func Stamp(at time.Time) string { return at.UTC().Format("20060102T150405.000Z") }

// From restores the backup at path. If that fails its checks, nothing changes.
func (r Restore) From(ctx context.Context, path string) (done Restored, err error) {
	unlock, err := store.LockFolder(r.Folder)
	if err != nil {
		return done, err
	}
	defer unlock()
	scratch := filepath.Join(r.Folder, ".restoring")
	defer os.RemoveAll(scratch)
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
		return done, err
	}
	backup, err := stage(ctx, path, scratch)
	if err != nil {
		return done, err
	}
	defer backup.Close()
	if err := backup.unlock(r.Keys); err != nil {
		return done, err
	}
	return r.replace(ctx, backup)
}

func (r Restore) replace(ctx context.Context, backup *staged) (done Restored, err error) {
	database := databaseIn(r.Folder)
	inPlace := false
	if _, err := os.Stat(database); !errors.Is(err, os.ErrNotExist) {
		done.Kept = filepath.Join(r.Folder, "replaced-"+Stamp(r.Now())+".db")
		if inPlace, err = r.makeWay(ctx, backup, done.Kept); err != nil {
			return done, err
		}
	}
	err = store.Overwrite(ctx, database, backup.path, func() (err error) {
		// Writers are shut out by now, so the copy holds every sale that was acknowledged.
		if inPlace {
			if err := disk.Create(done.Kept, func(draft string) error { return store.Overwrite(ctx, draft, database, nil) }); err != nil {
				return fmt.Errorf("keeping the database that would be replaced: %w", err)
			}
		}
		var later []*store.OwnedSeries
		later, done.CaughtUp = retire(done.Kept)
		if done.Aftermath, err = MarkRestored(backup.DB, later, r.Now()); err != nil {
			return err
		}
		return errors.Join(ctx.Err(), setMark(backup.path, store.InService))
	})
	if err != nil && done.Kept != "" && !inPlace {
		err = fmt.Errorf("%w; nothing was restored, and the folder's database is now %s", err, done.Kept)
	}
	return done, err
}

// makeWay reports whether the folder's database can be overwritten where it is.
// One that is damaged, or of another installation or version, is renamed instead.
func (r Restore) makeWay(ctx context.Context, backup *staged, kept string) (inPlace bool, err error) {
	current, err := store.OpenFile(databaseIn(r.Folder))
	if err != nil {
		return false, err
	}
	if len(r.Keys) > 0 && backup.suitsServerOf(ctx, current, r.Keys[0]) {
		return true, current.Close()
	}
	claim := current.Claim() // any other error is damage, which is why people restore
	if err := current.Close(); err != nil {
		return false, err
	}
	if errors.Is(claim, store.ErrInUse) {
		return false, fmt.Errorf("%w, and it is damaged or of another installation or version than the backup: stop the server, then restore", claim)
	}
	// The database goes first: left behind without its log, it would have gone back in time.
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := disk.Rename(current.Path+suffix, kept+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return false, err
		}
	}
	return false, nil
}

// retire marks a replaced database as a backup and reads its series, as far as damage allows.
func retire(path string) (series []*store.OwnedSeries, read bool) {
	file, err := store.OpenFile(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	_ = file.SetMark(store.Backup) // a file too damaged for this cannot be served anyway
	if series, err = file.EverySeries(); err != nil {
		return nil, false
	}
	return series, true
}
