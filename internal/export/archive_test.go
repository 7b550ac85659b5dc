package export

import (
	"archive/zip"
	"bufio"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/unavez/unavez/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOtherProgramsReadTheArchive(t *testing.T) {
	for name, size := range map[string]struct {
		entries int
		// start is where the first entry lies, after a hole that costs no disk.
		start int64
	}{
		"small":               {entries: 3},
		"past 65,535 entries": {entries: math.MaxUint16 + 1},
		"across 4 GiB":        {entries: 10, start: math.MaxUint32 - 200},
	} {
		t.Run(name, func(t *testing.T) {
			path := writeArchive(t, size.entries, size.start)
			read, err := zip.OpenReader(path)
			must(t, err)
			defer read.Close()
			if len(read.File) != size.entries {
				t.Fatalf("it has %d entries", len(read.File))
			}
			for i := len(read.File) - 1; i >= 0; i -= 1 + size.entries/100 {
				file, err := read.File[i].Open()
				must(t, err)
				content, err := io.ReadAll(file)
				must(t, err)
				modified := read.File[i].Modified.Format(time.DateTime)
				if want := strconv.Itoa(i); read.File[i].Name != "año/"+want || string(content) != want || modified != "2027-01-31 21:04:06" {
					t.Fatalf("entry %d is %s of %s, and holds %q", i, read.File[i].Name, modified, content)
				}
			}
			if output, err := exec.Command(testenv.Program(t, "unzip"), "-tq", path).CombinedOutput(); err != nil {
				t.Errorf("unzip: %v\n%.500s", err, output)
			}
		})
	}
}

func writeArchive(t *testing.T, entries int, start int64) (path string) {
	file, err := os.Create(filepath.Join(t.TempDir(), "a.zip"))
	must(t, err)
	defer file.Close()
	_, err = file.Seek(start, io.SeekStart)
	must(t, err)
	directory, err := newSpool()
	must(t, err)
	defer directory.close()
	out := bufio.NewWriter(file)
	a := newArchive(out, directory)
	a.offset = uint64(start)
	for i := range entries {
		method := zip.Store
		if i%100 == 1 {
			method = zip.Deflate
		}
		must(t, a.add("año/"+strconv.Itoa(i), time.Date(2027, 2, 1, 2, 4, 6, 0, time.UTC), method, []byte(strconv.Itoa(i))))
	}
	must(t, a.finish())
	must(t, out.Flush())
	return file.Name()
}
