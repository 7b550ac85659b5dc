package pdf

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/testenv"
)

// printed is a PDF as outside programs read it.
type printed struct {
	t    *testing.T
	file []byte
}

func printOut(t *testing.T, r Receipt, format Format) printed {
	t.Helper()
	file, err := Render(r, format)
	if err != nil {
		t.Fatal(err)
	}
	return printed{t, file}
}

func inEveryFormat(t *testing.T, test func(t *testing.T, format Format)) {
	for _, format := range Formats {
		t.Run(string(format), func(t *testing.T) {
			t.Parallel()
			test(t, format)
		})
	}
}

// poppler runs one of Poppler's programs on the file, and fails on any complaint about its syntax.
func (p printed) poppler(program string, arguments ...string) []byte {
	p.t.Helper()
	var complaints bytes.Buffer
	command := exec.Command(testenv.Program(p.t, program), arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(p.file), &complaints
	out, err := command.Output()
	if err != nil || strings.Contains(complaints.String(), "Syntax") {
		p.t.Fatalf("%s: %v: %s", program, err, &complaints)
	}
	return out
}

// pages returns each page's text in the order in which it was written.
func (p printed) pages() []string {
	return strings.Split(strings.TrimSuffix(string(p.poppler("pdftotext", "-raw", "-", "-")), "\f"), "\f")
}

func (p printed) text() string { return strings.Join(p.pages(), "\n") }

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	all := squeezed(text)
	for _, phrase := range phrases {
		if !strings.Contains(all, squeezed(phrase)) {
			t.Errorf("%q is not in:\n%.3000s", phrase, text)
		}
	}
}

// picture renders a page at a thermal printer's 203 dots an inch.
func (p printed) picture(page string) []byte {
	return p.poppler("pdftoppm", "-r", "203", "-mono", "-f", page, "-l", page, "-")
}

func (p printed) thumbnail() image.Image {
	return must(jpeg.Decode(bytes.NewReader(p.poppler("pdftoppm", "-r", "30", "-jpeg", "-l", "1", "-"))))
}

func (p printed) qr(page string) string {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), "page.pbm")
	must(0, os.WriteFile(path, p.picture(page), 0o600))
	out, err := exec.Command(testenv.Program(p.t, "zbarimg"), "--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", path).Output()
	if err != nil {
		p.t.Fatalf("no QR on page %s: %v", page, err)
	}
	return strings.TrimSuffix(string(out), "\n")
}

type word struct {
	Text   string  `xml:",chardata"`
	Left   float64 `xml:"xMin,attr"`
	Top    float64 `xml:"yMin,attr"`
	Right  float64 `xml:"xMax,attr"`
	Bottom float64 `xml:"yMax,attr"`
}

// checkLegible fails if a word enters the margins or touches another.
func (p printed) checkLegible() {
	p.t.Helper()
	const margin, slack = 3.5 / mmPerPoint, 0.3
	var layout struct {
		Pages []struct {
			Width  float64 `xml:"width,attr"`
			Height float64 `xml:"height,attr"`
			Words  []word  `xml:"word"`
		} `xml:"body>doc>page"`
	}
	if err := xml.Unmarshal(p.poppler("pdftotext", "-bbox", "-", "-"), &layout); err != nil || len(layout.Pages) == 0 {
		p.t.Fatalf("no pages: %v", err)
	}
	for n, page := range layout.Pages {
		for i, a := range page.Words {
			if a.Left < margin || a.Top < margin || a.Right > page.Width-margin || a.Bottom > page.Height-margin {
				p.t.Fatalf("page %d: %+v is in the margin", n+1, a)
			}
			for _, b := range page.Words[:i] {
				if a.Top+slack < b.Bottom && b.Top+slack < a.Bottom && a.Left+slack < b.Right && b.Left+slack < a.Right {
					p.t.Fatalf("page %d: %+v overlaps %+v", n+1, a, b)
				}
			}
		}
	}
}
