package export

import (
	"bufio"
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/unavez/unavez/internal/decimal"
	"github.com/unavez/unavez/internal/receipt"
)

// style is a position in the cellXfs of styles.
type style string

const (
	numberStyle   style = "0"
	textStyle     style = "1"
	amountStyle   style = "2"
	dateStyle     style = "3"
	headingStyle  style = "4"
	boldTextStyle style = "5"
	totalStyle    style = "6"
)

// Of the built-in number formats, 4 is #,##0.00, and 49 keeps a cell text even when someone edits it.
const styles = `<styleSheet xmlns="` + sheetSchema + `">
<numFmts count="1"><numFmt numFmtId="164" formatCode="dd/mm/yyyy"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFE7ECF2"/></patternFill></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="7">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="4" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" fillId="2" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">
<alignment horizontal="center" vertical="center" wrapText="1"/></xf>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="4" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`

// cell holds text or a number's digits, never a formula. One without a value is left out.
type cell struct {
	style style
	value string
}

func text(value string) cell { return cell{textStyle, value} }

func integer(value int64) cell { return cell{numberStyle, strconv.FormatInt(value, 10)} }

func rate(value decimal.Decimal) cell {
	if value.Sign() == 0 {
		return cell{}
	}
	return cell{numberStyle, value.String()}
}

// date counts days as spreadsheets do.
func date(day receipt.Date) cell {
	if day == "" {
		return cell{}
	}
	// A time.Duration spans too few years for a mistyped due date.
	seconds := day.Start().Unix() - time.Date(1899, 12, 30, 0, 0, 0, 0, receipt.Lima).Unix()
	return cell{dateStyle, strconv.FormatInt(seconds/(24*60*60), 10)}
}

// Spreadsheets read _x0041_ as the letter A, unless its underscore is itself written that way.
var characterCode = regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`)

func (c cell) write(to *bufio.Writer, column, row int) {
	if c.value == "" {
		return
	}
	to.WriteString(`<c r="`)
	if column >= 26 {
		to.WriteByte(byte('A' + column/26 - 1))
	}
	to.WriteByte(byte('A' + column%26))
	to.Write(strconv.AppendInt(to.AvailableBuffer(), int64(row), 10))
	to.WriteString(`" s="` + string(c.style))
	if c.style != textStyle && c.style != headingStyle && c.style != boldTextStyle {
		to.WriteString(`"><v>` + c.value + `</v></c>`)
		return
	}
	if strings.Contains(c.value, "_x") {
		c.value = characterCode.ReplaceAllString(c.value, "_x005F_$1")
	}
	to.WriteString(`" t="inlineStr"><is><t>`)
	_ = xml.EscapeText(to, []byte(c.value)) // to keeps the error
	to.WriteString(`</t></is></c>`)
}
