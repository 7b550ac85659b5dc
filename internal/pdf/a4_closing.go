package pdf

import "github.com/unavez/unavez/internal/spanish"

func (a *a4) totals() {
	a.y += 3.5
	a.columns(func() { a.totalRows(spanish.Totals(a.Document)) }, func() {
		a.paragraph(a4Main, a4Text.strong(), left, inWords(a.Document))
		for _, legend := range a.Document.Legends {
			a.y += 1.5
			a.paragraph(a4Main, a4Text, left, legend.Text)
		}
		a.sections()
	})
}

func (a *a4) totalRows(rows []spanish.Row) {
	at := a4Aside.inset(cellPadding)
	for i, row := range rows {
		switch row.Kind {
		case spanish.Memo:
			a.pair(at, a4Label, row.Label, row.Value())
			if rows[i+1].Kind != spanish.Memo {
				a.rule(a4Aside, hairline, 1)
			}
		case spanish.Total:
			const height = 8
			s := style{size: 10.5, bold: true, colour: white}
			padding := (height - s.lineHeight()) / 2
			a.y += 0.6
			a.place(fillMark, a4Aside, height, accent)
			a.y += padding
			a.pair(at, s, row.Label, row.Value())
			a.y += padding + 1
		default:
			a.pair(at, a4Text, row.Label, row.Value())
		}
		a.y += 0.8
	}
}

func (a *a4) sections() {
	d := a.Document
	for _, section := range closingSections(d) {
		a.y += 4
		a.heading(a4Main, section.heading)
		a.fields(a4Main, section.fields)
	}
	if d.Note != "" {
		a.y += 4
		a.heading(a4Main, "OBSERVACIONES")
		a.paragraph(a4Main, a4Text, left, d.Note)
	}
}

// verification is the QR and what tells a reader how to check the document.
func (a *a4) verification() {
	const side = 30
	code, words := a4All.split(side, 6)
	a.y += 5
	a.columns(func() {
		a.place(qrMark, code, side, colour{})
		a.y += side + 2
	}, func() {
		a.y += 5
		a.line(words, a4Text.strong(), left, representation(a.Document))
		a.y += 1
		a.line(words, a4Label, left, "Valor resumen: "+a.Hash)
		if a.URL != "" {
			a.y += 2.5
			a.line(words, a4Label, left, lookUp)
			a.link(words, a4Text.in(accent), left, a.URL)
		}
	})
}
