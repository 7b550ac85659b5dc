package store

import (
	"encoding/base32"
	"encoding/binary"
	"strings"
	"time"

	"github.com/google/uuid"
)

// This alphabet sorts as the bytes do, and has no letters that look like digits.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// IsID reports whether text could have come from NewID.
func IsID(text string) bool {
	_, encoded, _ := strings.Cut(text, "_")
	id, err := idEncoding.DecodeString(encoded)
	return err == nil && len(id) == len(uuid.UUID{})
}

// IDAt sorts after the ids made before an instant, and before the others.
func IDAt(prefix string, at time.Time) string {
	millis := min(max(at.UnixMilli(), 0), 1<<48-1) // a UUIDv7 starts with 48 bits of them
	return prefix + "_" + idEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(millis)<<16))
}

// NewID returns a UUIDv7 behind a prefix such as "doc". Later ids sort after earlier ones.
func NewID(prefix string) string {
	id := uuid.Must(uuid.NewV7())
	return prefix + "_" + idEncoding.EncodeToString(id[:])
}
