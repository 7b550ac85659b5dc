package pdf

import (
	"bytes"
	"fmt"

	"codeberg.org/go-pdf/fpdf"

	"github.com/unavez/unavez/internal/spanish"
)

// painter turns marks into a PDF.
type painter struct {
	file    *fpdf.Fpdf
	receipt Receipt
	// current is the style in force, so that it is set only when it changes.
	current style
}

func paint(r Receipt, pages []page) ([]byte, error) {
	d := r.Document
	file := fpdf.NewCustom(&fpdf.InitType{UnitStr: "mm", Size: fpdf.SizeType{Wd: pages[0].width, Ht: pages[0].height}})
	// Setting up the compressor costs more than all else in a one-page file, which is small anyway.
	file.SetCompression(len(pages) > 1)
	file.SetCatalogSort(true)
	file.SetCreationDate(d.IssueDate.Start())
	file.SetModificationDate(d.IssueDate.Start())
	file.SetTitle(spanish.Title(d.Type)+" "+d.Label(), true)
	file.SetProducer("unavez", false)
	file.SetLang("es-PE")
	if len(r.Logo) > 0 {
		file.RegisterImageOptionsReader("logo", fpdf.ImageOptions{ImageType: "jpg"}, bytes.NewReader(r.Logo))
	}

	p := painter{file: file, receipt: r}
	for _, page := range pages {
		file.AddPageFormat("P", fpdf.SizeType{Wd: page.width, Ht: page.height})
		for _, strip := range page.strips {
			for _, m := range strip.marks {
				m.y += strip.shift
				p.mark(m)
			}
		}
	}
	var out bytes.Buffer
	if err := file.Output(&out); err != nil {
		return nil, fmt.Errorf("writing the PDF: %w", err)
	}
	return out.Bytes(), nil
}

func (p *painter) mark(m mark) {
	switch m.kind {
	case textMark:
		p.setFont(m.style)
		p.setColour(m.style.colour)
		p.file.Text(m.x, m.y, string(m.text))
	case fillMark:
		p.setColour(m.style.colour)
		p.file.Rect(m.x, m.y, m.width, m.height, "F")
	case frameMark:
		c := m.style.colour
		p.file.SetDrawColor(int(c.red), int(c.green), int(c.blue))
		p.file.SetLineWidth(0.3)
		p.file.RoundedRect(m.x, m.y, m.width, m.height, 1.6, "1234", "D")
	case logoMark:
		p.file.ImageOptions("logo", m.x, m.y, m.width, m.height, false, fpdf.ImageOptions{}, 0, "")
	case qrMark:
		p.setColour(colour{})
		p.qr(m)
	case linkMark:
		p.file.LinkString(m.x, m.y, m.width, m.height, p.receipt.URL)
	}
}

func (p *painter) setFont(s style) {
	if s.size != p.current.size || s.bold != p.current.bold {
		p.current.size, p.current.bold = s.size, s.bold
		p.file.SetFont(fontFamily, s.weight(), s.size)
	}
}

// setColour keeps text and fills in one colour, since otherwise fpdf restates it around each text.
func (p *painter) setColour(c colour) {
	if c != p.current.colour {
		p.current.colour = c
		p.file.SetTextColor(int(c.red), int(c.green), int(c.blue))
		p.file.SetFillColor(int(c.red), int(c.green), int(c.blue))
	}
}
