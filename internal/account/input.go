package account

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/unavez/unavez/internal/fault"
)

// readFile decodes a file sent as base64, wrapped or not. It returns nil for an absent or broken one.
func readFile(encoded, pointer string, problems *fault.Problems) []byte {
	if encoded == "" {
		return nil
	}
	file, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
	if err != nil || len(file) == 0 {
		problems.Add(pointer, fault.Invalid, "Send the whole file in base64, as printed by: base64 FILE")
		return nil
	}
	return file
}

func replace[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// choose reads one of two words in any letter case. The first is the default.
func choose[T ~string](problems *fault.Problems, pointer string, given, first, second T) T {
	chosen := cmp.Or(T(strings.ToLower(string(given))), first)
	if chosen != first && chosen != second {
		problems.Add(pointer, fault.Invalid, "Give %s or %s.", first, second)
	}
	return chosen
}
