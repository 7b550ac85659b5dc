package export

import (
	"bufio"
	"fmt"
	"io"
	"os"
)

// spool holds on disk a part of the ZIP that grows with the month and is written last.
type spool struct {
	*bufio.Writer
	file *os.File
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "unavez-export-")
	if err != nil {
		return nil, fmt.Errorf("an export needs a temporary folder, which TMPDIR can name: %w", err)
	}
	// A file without a name is not left behind by a crash. Windows refuses, and close tries again.
	_ = os.Remove(file.Name())
	return &spool{bufio.NewWriterSize(file, bufferSize), file}, nil
}

// copyTo writes all that was spooled so far.
func (s *spool) copyTo(w io.Writer) (size int64, err error) {
	if err := s.Flush(); err != nil {
		return 0, err
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return 0, err
	}
	return io.Copy(w, s.file)
}

func (s *spool) close() {
	_ = s.file.Close() // nothing in it is wanted any more
	_ = os.Remove(s.file.Name())
}
