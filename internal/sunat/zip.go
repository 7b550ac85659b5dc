package sunat

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
)

// File is an entry of a ZIP. A folder's name ends in a slash.
type File struct {
	Name    string
	Content []byte
}

const (
	maxZipEntries = 16
	// zipEpoch is 1980-01-01, the first date that a ZIP can hold.
	zipEpoch   = 1<<5 | 1
	zipVersion = 20
)

var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only for an unknown level
	return compressor
}}

// Zip packs files. It records no time, so the same files always give the same
// bytes, and puts sizes before the data, where streaming readers need them.
func Zip(files ...File) []byte {
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	var archive, deflated bytes.Buffer
	// Writing to memory cannot fail.
	writer := zip.NewWriter(&archive)
	for _, file := range files {
		//lint:ignore SA1019 CreateRaw ignores the field that replaces it.
		header := zip.FileHeader{Name: file.Name, ModifiedDate: zipEpoch, CreatorVersion: zipVersion, ReaderVersion: zipVersion}
		deflated.Reset()
		if len(file.Content) > 0 {
			compressor.Reset(&deflated)
			compressor.Write(file.Content)
			compressor.Close()
			header.Method, header.CRC32 = zip.Deflate, crc32.ChecksumIEEE(file.Content)
			header.CompressedSize64, header.UncompressedSize64 = uint64(deflated.Len()), uint64(len(file.Content))
		}
		entry, _ := writer.CreateRaw(&header)
		entry.Write(deflated.Bytes())
	}
	writer.Close()
	return archive.Bytes()
}

// Unzip returns the files of an archive, without folders or SUNAT's dummy
// entry, unless together they hold more than limit bytes.
func Unzip(archive []byte, limit int) ([]File, error) {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	if len(reader.File) > maxZipEntries {
		return nil, fmt.Errorf("the ZIP has more than %d entries", maxZipEntries)
	}
	var files []File
	room := uint64(limit)
	for _, entry := range reader.File {
		if strings.HasSuffix(entry.Name, "/") || entry.Name == "dummy" {
			continue
		}
		// archive/zip fails an entry that outgrows the size it declares.
		if entry.UncompressedSize64 > room {
			return nil, fmt.Errorf("the ZIP holds more than %d bytes", limit)
		}
		room -= entry.UncompressedSize64
		content, err := inflate(entry)
		if err != nil {
			return nil, err
		}
		files = append(files, File{entry.Name, content})
	}
	return files, nil
}

func inflate(entry *zip.File) ([]byte, error) {
	reader, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	content := bytes.NewBuffer(make([]byte, 0, entry.UncompressedSize64+bytes.MinRead))
	_, err = io.Copy(content, reader)
	return content.Bytes(), err
}
