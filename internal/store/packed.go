package store

import (
	_ "embed"

	"github.com/klauspost/compress/s2"
)

// Packed is compressed bytes. Callers pack before they write, so that the work
// is done on their core and not by the one writer.
type Packed []byte

// sample holds the text that documents and replies have in common, which halves
// a small one. It is part of the stored format: one changed byte, and nothing
// that was packed with it opens.
//
//go:embed packed_dictionary.txt
var sample []byte

// S2 takes a sixth of zstd's time on a document, for a third more bytes.
var dictionary = s2.MakeDict(sample, nil)

func Pack(plain []byte) Packed { return dictionary.Encode(nil, plain) }

func (p Packed) Unpack() ([]byte, error) { return dictionary.Decode(nil, p) }
