package backup

import (
	"context"
	"errors"
	"fmt"

	"github.com/unavez/unavez/internal/store"
)

// MoveToPostgres copies a data folder's database to an empty PostgreSQL one, and
// takes the folder out of service. Both must have been migrated by this binary.
func MoveToPostgres(ctx context.Context, folder string, target *store.DB, copied func(table string, rows int64)) error {
	source, err := store.OpenFile(databaseIn(folder))
	if err != nil {
		return err
	}
	defer source.Close()
	if err := source.Claim(); errors.Is(err, store.ErrInUse) {
		return fmt.Errorf("%w: stop the server first, or its next sales would be left behind", err)
	} else if err != nil {
		return err
	}
	if mark, _ := source.Mark(); mark != store.Moving {
		if err := CheckInService(source.Queries, folder); err != nil {
			return err
		}
	}
	return source.CopyTo(ctx, target, copied)
}
