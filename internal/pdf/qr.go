package pdf

import (
	"fmt"
	"strconv"

	"rsc.io/qr"
)

// qr paints the code as one shape, so that it stays sharp and seamless at any resolution.
func (p *painter) qr(m mark) {
	code, err := qr.Encode(p.receipt.Document.QR(p.receipt.Hash), qr.Q)
	if err != nil {
		p.file.SetError(err)
		return
	}
	_, pageHeight := p.file.GetPageSize()
	module := m.width / mmPerPoint / float64(code.Size)
	// The matrix makes a module the unit and counts rows downward.
	path := fmt.Appendf(make([]byte, 0, 4*code.Size*code.Size), "q %.4f 0 0 %.4f %.2f %.2f cm\n",
		module, -module, m.x/mmPerPoint, (pageHeight-m.y)/mmPerPoint)
	for row := range code.Size {
		path = appendRuns(path, code, row)
	}
	p.file.RawWriteStr(string(append(path, "f Q"...)))
}

// appendRuns adds a rectangle for each run of black modules in a row.
func appendRuns(path []byte, code *qr.Code, row int) []byte {
	for x := 0; x < code.Size; x++ {
		start := x
		for code.Black(x, row) {
			x++
		}
		if x > start {
			for _, number := range [...]int{start, row, x - start} {
				path = append(strconv.AppendInt(path, int64(number), 10), ' ')
			}
			path = append(path, "1 re\n"...)
		}
	}
	return path
}
