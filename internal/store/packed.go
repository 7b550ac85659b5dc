package store

import (
	"bytes"
	_ "embed"
	"slices"
	"sync"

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

// S2 takes a quarter of zstd's time on a document, for a third more bytes.
var dictionary = s2.MakeDict(sample, nil)

// scratch spares the collector twice the input's size on each call, for an output a tenth of it.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Pack compresses the parts as one text.
func Pack(parts ...[]byte) Packed {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	plain := (*buffer)[:0]
	for _, part := range parts {
		plain = append(plain, part...)
	}
	plain = slices.Grow(plain, s2.MaxEncodedLen(len(plain)))
	*buffer = plain
	return bytes.Clone(dictionary.Encode(plain[len(plain):cap(plain)], plain))
}

func (p Packed) Unpack() ([]byte, error) { return dictionary.Decode(nil, p) }

// read lends the unpacked text to a function, for a caller that keeps only part of it.
func (p Packed) read(use func(text []byte)) error {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	text, err := dictionary.Decode((*buffer)[:cap(*buffer)], p)
	if err == nil {
		*buffer = text
		use(text)
	}
	return err
}
