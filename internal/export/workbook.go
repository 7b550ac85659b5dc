package export

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
)

const (
	sheetSchema    = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSchemas = "http://schemas.openxmlformats.org/package/2006/"
	relationSchema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	partType       = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// workbook streams an xlsx file. excelize is not used because even its stream writer
// builds the finished file in memory, which then grows with the month.
type workbook struct {
	zip *zip.Writer
	// part is the file being written. Like every bufio.Writer, it keeps its first error for Flush.
	part   *bufio.Writer
	sheets []string
	// rows counts those of the open sheet.
	rows int
}

// heading is a column's title and its width in characters.
type heading struct {
	title string
	width int
}

func newWorkbook(out io.Writer) *workbook {
	w := &workbook{zip: zip.NewWriter(out), part: bufio.NewWriterSize(io.Discard, bufferSize)}
	w.zip.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, flate.BestSpeed) })
	return w
}

func (w *workbook) beginPart(path string) error {
	if err := w.part.Flush(); err != nil {
		return err
	}
	file, err := w.zip.Create(path)
	if err != nil {
		return err
	}
	w.part.Reset(file)
	_, err = w.part.WriteString(xml.Header)
	return err
}

// beginSheet opens a sheet whose first row, the headings, stays in view.
func (w *workbook) beginSheet(name string, headings []heading) error {
	w.endSheet()
	w.sheets = append(w.sheets, name)
	if err := w.beginPart(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.sheets))); err != nil {
		return err
	}
	w.part.WriteString(`<worksheet xmlns="` + sheetSchema + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	titles := make([]cell, len(headings))
	for i, h := range headings {
		fmt.Fprintf(w.part, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, h.width)
		titles[i] = cell{headingStyle, h.title}
	}
	w.part.WriteString(`</cols><sheetData>`)
	return w.row(titles...)
}

func (w *workbook) row(cells ...cell) error {
	w.rows++
	fmt.Fprintf(w.part, `<row r="%d">`, w.rows)
	for column, c := range cells {
		c.write(w.part, column, w.rows)
	}
	_, err := w.part.WriteString(`</row>`)
	return err
}

func (w *workbook) endSheet() {
	if w.rows > 0 {
		w.part.WriteString(`</sheetData></worksheet>`)
	}
	w.rows = 0
}

// close writes the parts that say what sheets there are.
func (w *workbook) close() error {
	w.endSheet()
	var sheets, types, relations strings.Builder
	for i, name := range w.sheets {
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="sheet%[2]d"/>`, name, i+1)
		fmt.Fprintf(&types, `<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%sworksheet+xml"/>`, i+1, partType)
		fmt.Fprintf(&relations, `<Relationship Id="sheet%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, i+1, relationSchema)
	}
	const relationships = `<Relationships xmlns="` + packageSchemas + `relationships">`
	for _, part := range []struct{ path, content string }{
		{"xl/styles.xml", styles},
		{"xl/workbook.xml", `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + relationSchema + `">` +
			`<bookViews><workbookView/></bookViews><sheets>` + sheets.String() + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + relations.String() +
			`<Relationship Id="styles" Type="` + relationSchema + `/styles" Target="styles.xml"/></Relationships>`},
		{"_rels/.rels", relationships +
			`<Relationship Id="workbook" Type="` + relationSchema + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"[Content_Types].xml", `<Types xmlns="` + packageSchemas + `content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` + types.String() + `</Types>`},
	} {
		if err := w.beginPart(part.path); err != nil {
			return err
		}
		w.part.WriteString(part.content)
	}
	if err := w.part.Flush(); err != nil {
		return err
	}
	return w.zip.Close()
}
