package export

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/unavez/unavez/internal/receipt"
)

// These values come from PKWARE's APPNOTE.TXT.
const (
	fileSignature      = "PK\x03\x04"
	directorySignature = "PK\x01\x02"
	end64Signature     = "PK\x06\x06"
	locatorSignature   = "PK\x06\x07"
	endSignature       = "PK\x05\x06"
	plainVersion       = 20
	zip64Version       = 45
	utf8Names          = 1 << 11
	madeOnUnix         = 3 << 8
	plainFileMode      = 0o100644 << 16
)

var le = binary.LittleEndian

// archive writes a ZIP in constant memory. archive/zip keeps every entry until
// it writes the directory, so its memory grows with the month; this spools them.
type archive struct {
	out       io.Writer
	directory *spool
	offset    uint64
	entries   uint64
	deflater  *flate.Writer
	deflated  bytes.Buffer
}

// entry describes one file, which must be under 4 GiB.
type entry struct {
	name             string
	modified         time.Time
	method           uint16
	crc              uint32
	size, storedSize int64
}

func newArchive(out io.Writer, directory *spool) *archive {
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only on an unknown level
	return &archive{out: out, directory: directory, deflater: deflater}
}

// add writes a file by the method zip.Store or zip.Deflate.
func (a *archive) add(name string, modified time.Time, method uint16, content []byte) error {
	stored := content
	if method == zip.Deflate {
		a.deflated.Reset()
		a.deflater.Reset(&a.deflated)
		// A buffer takes every write.
		_, _ = a.deflater.Write(content)
		_ = a.deflater.Close()
		stored = a.deflated.Bytes()
	}
	if err := a.begin(entry{name, modified, method, crc32.ChecksumIEEE(content), int64(len(content)), int64(len(stored))}); err != nil {
		return err
	}
	_, err := a.out.Write(stored)
	return err
}

// addSpooled writes a file that is already compressed.
func (a *archive) addSpooled(name string, modified time.Time, content *spool) error {
	crc := crc32.NewIEEE()
	size, err := content.copyTo(crc)
	if err == nil {
		err = a.begin(entry{name, modified, zip.Store, crc.Sum32(), size, size})
	}
	if err == nil {
		_, err = content.copyTo(a.out)
	}
	return err
}

// begin writes an entry's header and its record in the directory. Its bytes must follow.
func (a *archive) begin(e entry) error {
	version, offset := uint16(plainVersion), uint32(min(a.offset, math.MaxUint32))
	var extra []byte
	if offset == math.MaxUint32 {
		const zip64Tag, length = 1, 8
		version, extra = zip64Version, le.AppendUint64(appendUint16s(nil, zip64Tag, length), a.offset)
	}
	at := e.modified.In(receipt.Lima)
	// The two records share these fields.
	shared := appendUint16s(nil, version, utf8Names, e.method,
		uint16(at.Hour()<<11|at.Minute()<<5|at.Second()/2), uint16((at.Year()-1980)<<9|int(at.Month())<<5|at.Day()))
	shared = appendUint16s(appendUint32s(shared, e.crc, uint32(e.storedSize), uint32(e.size)), uint16(len(e.name)))

	// After them: no extra field.
	header := append(appendUint16s(append([]byte(fileSignature), shared...), 0), e.name...)
	// After them: no comment, disk 0, no internal attributes, the file's mode and where it lies.
	record := append(appendUint16s([]byte(directorySignature), madeOnUnix|version), shared...)
	record = appendUint32s(appendUint16s(record, uint16(len(extra)), 0, 0, 0), plainFileMode, offset)
	if _, err := a.directory.Write(append(append(record, e.name...), extra...)); err != nil {
		return err
	}
	a.offset, a.entries = a.offset+uint64(len(header))+uint64(e.storedSize), a.entries+1
	_, err := a.out.Write(header)
	return err
}

// finish writes the directory, without which no program takes the rest for a whole ZIP.
func (a *archive) finish() error {
	copied, err := a.directory.copyTo(a.out)
	if err != nil {
		return err
	}
	size := uint64(copied)
	var end []byte
	// Every zero below is a disk's number, except the last, which is the comment's length.
	if a.entries >= math.MaxUint16 || a.offset+size >= math.MaxUint32 {
		const restOfRecord, disks = 44, 1
		end = appendUint16s(le.AppendUint64([]byte(end64Signature), restOfRecord), zip64Version, zip64Version)
		end = appendUint32s(end, 0, 0)
		for _, value := range []uint64{a.entries, a.entries, size, a.offset} {
			end = le.AppendUint64(end, value)
		}
		end = appendUint32s(le.AppendUint64(appendUint32s(append(end, locatorSignature...), 0), a.offset+size), disks)
	}
	entries := uint16(min(a.entries, math.MaxUint16))
	end = appendUint16s(append(end, endSignature...), 0, 0, entries, entries)
	end = appendUint32s(end, uint32(min(size, math.MaxUint32)), uint32(min(a.offset, math.MaxUint32)))
	_, err = a.out.Write(appendUint16s(end, 0))
	return err
}

func appendUint16s(to []byte, values ...uint16) []byte {
	for _, value := range values {
		to = le.AppendUint16(to, value)
	}
	return to
}

func appendUint32s(to []byte, values ...uint32) []byte {
	for _, value := range values {
		to = le.AppendUint32(to, value)
	}
	return to
}
