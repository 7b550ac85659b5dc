package store

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Packed is compressed bytes. Callers pack before they write, so that the work
// is done on their core and not by the one writer.
type Packed []byte

// The constructors fail only on an invalid option, and these are constants.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<16))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return decoder
	})
)

func Pack(plain []byte) Packed { return packer().EncodeAll(plain, make([]byte, 0, 512+len(plain)/8)) }

func (p Packed) Unpack() ([]byte, error) { return unpacker().DecodeAll(p, nil) }
