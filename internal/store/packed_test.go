package store

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestDictionaryNeverChanges(t *testing.T) {
	const want = "9140a2ae213b55fff6926f7cf5a67ad1dafd5d1dd090a91855405ba0c6d206b5"
	if got := fmt.Sprintf("%x", sha256.Sum256(sample)); got != want {
		t.Errorf("packed_dictionary.txt has the hash %s. Put it back: no stored document opens with another", got)
	}
}
